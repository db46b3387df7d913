@tool
extends "polled.gd"
## Reads the NavigationRegions in a PingPaths' scope, and those on the same navigation map as one.
##
## Godot may be built without navigation, so its classes are named in text.

const _Checks := preload("../../../../protocol/checks.gd")
const _Floor := preload("floor.gd")
const _Places := preload("../../../tables/places.gd")

# How far beyond the baked margin a sound may lie, as on a desk. Rays check that no wall is between.
const _REACH_3D := 1.5
const _REACH_2D := 48.0
const _UNBAKED := (
	"%s has no baked navigation mesh, so no sound goes round walls there. Give it a mesh, and press"
	+ " Bake."
)

var _floors: Dictionary[Node, _Floor] = {}
# Those whose polygons the core has.
var _read: Dictionary[Node, bool] = {}
var _warned: Dictionary[Node, bool] = {}
var _maps: Dictionary[RID, bool] = {}
var _are_maps_stale := false


static func takes(node: Node) -> bool:
	return node.is_class("NavigationRegion3D") or node.is_class("NavigationRegion2D")


static func warnings(nodes: Array[Node], paths: Node) -> PackedStringArray:
	var found := PackedStringArray()
	for region in nodes:
		if (region is Node3D) != (paths is Node3D):
			var kind := "3D" if region is Node3D else "2D"
			return ["%s is %s. Use a PingPaths%s for it." % [region.name, kind, kind]]
		if not _polygon_count(region):
			found.append(_UNBAKED % region.name + " If the game bakes it, this needs nothing.")
	return found


func add(region: Node) -> void:
	super(region)
	_floors[region] = _Floor.new(tables)
	_are_maps_stale = true
	_changes_of(region).connect(_on_mesh_changed.bind(region))


func remove(region: Node) -> void:
	super(region)
	_floors[region].remove()
	_floors.erase(region)
	_read.erase(region)
	_warned.erase(region)
	_are_maps_stale = true
	_changes_of(region).disconnect(_on_mesh_changed)


func rescope() -> void:
	_are_maps_stale = true


func refresh(map: Node, _cells: Variant) -> void:
	for region in _floors:
		if not map or map == region:
			_on_mesh_changed(region)


func poll() -> void:
	if _floors.is_empty():
		return
	if _are_maps_stale:
		_find_maps()
	super()


func state_of(region: Node) -> Array:
	return [
		region.enabled,
		region.get_global_transform(),
		region.get_navigation_map(),
		region.use_edge_connections,
		_polygon_count(region),
	]


func update(region: Node) -> void:
	var own := _floors[region]
	var map: RID = region.get_navigation_map()
	if not _maps.has(map) and scope_of(region):
		_find_maps()
	if not (region.enabled and _maps.has(map) and region.get_global_transform().is_finite()):
		own.lift()
		return
	# While a thread bakes, the vertices may belong to other polygons.
	if not (_read.has(region) or own.is_registered and region.is_baking()):
		_read[region] = true
		_read_polygons(region)
	var mesh := _mesh_of(region)
	if not mesh:
		return
	var is_2d := region is Node2D
	var server := Engine.get_singleton("NavigationServer2D" if is_2d else "NavigationServer3D")
	var joins: bool = region.use_edge_connections and server.map_get_use_edge_connections(map)
	var settings := {
		is_2d = is_2d,
		margin = mesh.agent_radius + (_REACH_2D if is_2d else _REACH_3D),
		# Baking rounds a floor up by two cells, and a slope may pass over the front of a step.
		hover = 0.0 if is_2d else 2.0 * mesh.cell_height + mesh.agent_max_climb,
		gap = server.map_get_edge_connection_margin(map) if joins else 0.0,
	}
	var at: Variant = region.get_global_transform()
	own.agent_radius = mesh.agent_radius
	own.place(_Places.space_of(region, is_2d), _Floor.laid_flat(at) if is_2d else at, settings)


func _read_polygons(region: Node) -> void:
	_floors[region].remove()
	if _polygon_count(region):
		var mesh := _mesh_of(region)
		var fault := _floors[region].read(mesh.get_navigation_mesh() if region is Node2D else mesh)
		if fault:
			_Checks.fail("the navigation mesh of %s %s." % [region.get_path(), fault])
		return
	_read.erase(region)
	if Engine.is_editor_hint():  # The PingPaths has a configuration warning.
		return
	if _scopes.has(region) and not region.is_baking() and not _warned.has(region):
		_warned[region] = true
		push_warning("Pings: " + _UNBAKED % region.get_path())


func _find_maps() -> void:
	_are_maps_stale = false
	var maps: Dictionary[RID, bool] = {}
	for region in _floors:
		if scope_of(region):
			maps[region.get_navigation_map()] = true
	if maps != _maps:
		_maps = maps
		_floors.keys().map(watch)


func _on_mesh_changed(region: Node) -> void:
	_read.erase(region)
	watch(region)


static func _changes_of(region: Node) -> Signal:
	return region.navigation_mesh_changed if region is Node3D else region.navigation_polygon_changed


static func _mesh_of(region: Node) -> Resource:
	return region.navigation_mesh if region is Node3D else region.navigation_polygon


static func _polygon_count(region: Node) -> int:
	var mesh := _mesh_of(region)
	return mesh.get_polygon_count() if mesh else 0
