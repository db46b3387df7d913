@tool
extends "polled.gd"
## Reads the GridMaps in a PingPaths' scope, and those beside one that is. A scope that has a
## NavigationRegion is left to that.

const _Checks := preload("../../../../protocol/checks.gd")
const _Ground := preload("grid_ground.gd")
const _Item := preload("grid_item.gd")
const _Places := preload("../../../tables/places.gd")

# Godot tells of no changed cell, so all of a map's are compared with what they were.
const _CELLS_A_TICK := 4096
# A map's data has three numbers for each cell: two with its coordinates, and one with its item.
const _STRIDE := 3
const _NO_BAKING := "a GridMap is read with 3D navigation, which this build of Godot lacks."

var _grounds: Dictionary[int, _Ground] = {}
# By space: the size of its voxels, and whether its items count as they look.
var _manners: Dictionary[int, Array] = {}
# For each map that is read: its space, and its data as that ground has it.
var _spaces: Dictionary[Node, int] = {}
var _data: Dictionary[Node, PackedInt32Array] = {}
var _ticks_to_wait: Dictionary[Node, int] = {}
var _items: Dictionary[Array, _Item] = {}
var _is_unsettled := false
var _ticks := 1


static func takes(node: Node) -> bool:
	return node.is_class("GridMap")


static func warnings(nodes: Array[Node], paths: Node) -> PackedStringArray:
	if paths is not Node3D:
		return ["%s is 3D. Use a PingPaths3D for it." % nodes[0].name]
	var found := PackedStringArray()
	for map in [] if _has_region(paths) else nodes:
		if not map.mesh_library:
			found.append("%s has no cells to read yet. Give it a Mesh Library." % map.name)
	return found


func add(map: Node) -> void:
	super(map)
	map.changed.connect(_on_library_changed.bind(map))


func remove(map: Node) -> void:
	super(map)
	map.changed.disconnect(_on_library_changed)
	_forget_cells(map)
	_is_unsettled = true


func rescope() -> void:
	_is_unsettled = true


func refresh(map: Node, _cells: Variant) -> void:
	for each: Node in [map] if map else states.keys():
		_ticks_to_wait.erase(each)


func poll() -> void:
	if states.is_empty() and _grounds.is_empty():
		return
	super()
	if _is_unsettled:
		_is_unsettled = false
		_choose_maps()
	for map in _spaces:
		_ticks_to_wait[map] = _ticks_to_wait.get(map, 0) - _ticks
		if _ticks_to_wait[map] <= 0:
			_read_cells(map, map.data.cells)
	for space in _grounds:
		_grounds[space].bake()


func close() -> void:
	for space in _grounds:
		_grounds[space].close()


func ticks_passed() -> int:
	_ticks = super()
	return _ticks


func state_of(map: Node) -> Array:
	var layout := [map.cell_size, map.cell_scale, map.map_to_local(Vector3i.ZERO)]
	return layout + [map.global_transform, map.mesh_library, map.collision_layer]


func update(map: Node) -> void:
	_forget_cells(map)
	_is_unsettled = true


func _choose_maps() -> void:
	var masks := _masks_of_maps()
	if masks and not Engine.has_singleton("NavigationServer3D"):
		_Checks.fail(_NO_BAKING)
		return
	var manners: Dictionary[int, Array] = {}
	for map in masks:
		var manner: Array = manners.get_or_add(_Places.space_of(map, false), [0.25, true])
		if minf(map.cell_size.x, map.cell_size.z) * map.global_basis.get_scale().x < 3.9:
			manner[0] = 0.125
		manner[1] = manner[1] and not (map.collision_layer & masks[map] and _has_walls(map))
	for map: Node in _spaces.keys():
		if not masks.has(map) or manners[_spaces[map]] != _manners[_spaces[map]]:
			_forget_cells(map)
	for space: int in _grounds.keys():
		if manners.get(space, []) != _manners[space]:
			_grounds[space].close()
			_grounds.erase(space)
	_manners = manners
	for map in masks:
		var space := _Places.space_of(map, false)
		if not _grounds.has(space):
			_grounds[space] = _Ground.new(tables, space, manners[space][0], manners[space][1])
		# Where walls have collision, what has none is decoration.
		if manners[space][1] or map.collision_layer & masks[map]:
			_spaces[map] = space
		else:
			_forget_cells(map)


# The wall mask for each map that a PingPaths covers.
func _masks_of_maps() -> Dictionary[Node, int]:
	var masks: Dictionary[Node, int] = {}
	var has_region: Dictionary[Node, bool] = {}
	var beside: Dictionary[Node, Node] = {}
	for scope: Node in _scopes.keys().filter(takes):
		beside[scope.get_parent()] = _scopes[scope]
	for map in states:
		var paths: Node = scope_of(map) if scope_of(map) else beside.get(map.get_parent())
		if paths and not has_region.has(paths):
			has_region[paths] = _has_region(paths)
		if paths and map.mesh_library and not has_region[paths]:
			masks[map] = paths.wall_mask
	return masks


func _has_walls(map: Node) -> bool:
	for item: int in map.mesh_library.get_item_list():
		if _item_of(map.mesh_library, item, false).is_wall():
			return true
	return false


static func _has_region(paths: Node) -> bool:
	var parent := paths.get_parent()
	return (
		parent.is_class("NavigationRegion3D")
		or not parent.find_children("*", "NavigationRegion3D", true, false).is_empty()
	)


func _forget_cells(map: Node) -> void:
	if _spaces.has(map):
		_read_cells(map, PackedInt32Array())
	for known: Dictionary in [_spaces, _data, _ticks_to_wait]:
		known.erase(map)


func _read_cells(map: Node, data: PackedInt32Array) -> void:
	var before: PackedInt32Array = _data.get(map, PackedInt32Array())
	_ticks_to_wait[map] = ceili(data.size() / float(_STRIDE * _CELLS_A_TICK))
	if data == before:
		return
	_data[map] = data
	var was := _differing(before, data)
	var now := _differing(data, before)
	var ground := _grounds[_spaces[map]]
	for cell in was:
		if not now.has(cell):
			ground.set_cell([map.get_instance_id(), cell], null, Transform3D.IDENTITY)
	for cell in now:
		if now[cell] != was.get(cell, -1):
			var item := _item_of(
				map.mesh_library, map.get_cell_item(cell), _manners[_spaces[map]][1]
			)
			var basis: Basis = map.get_cell_item_basis(cell).scaled(Vector3.ONE * map.cell_scale)
			var at: Transform3D = map.global_transform * Transform3D(basis, map.map_to_local(cell))
			ground.set_cell([map.get_instance_id(), cell], item, at)


# The cells of some data, but for those at its start and end that the other data has there too.
static func _differing(
	data: PackedInt32Array, other: PackedInt32Array
) -> Dictionary[Vector3i, int]:
	var block := 64 * _STRIDE
	var shared := mini(data.size(), other.size())
	var first := 0
	var last := 0
	while (
		first + block <= shared
		and data.slice(first, first + block) == other.slice(first, first + block)
	):
		first += block
	while first + last + block <= shared and _tail(data, last, block) == _tail(other, last, block):
		last += block
	var cells: Dictionary[Vector3i, int] = {}
	var bytes := data.slice(first, data.size() - last).to_byte_array()
	for at in range(0, bytes.size(), 4 * _STRIDE):
		var cell := Vector3i(
			bytes.decode_s16(at), bytes.decode_s16(at + 2), bytes.decode_s16(at + 4)
		)
		cells[cell] = bytes.decode_u32(at + 8)
	return cells


static func _tail(data: PackedInt32Array, before_end: int, size: int) -> PackedInt32Array:
	return data.slice(data.size() - before_end - size, data.size() - before_end)


# Null if the library has no such item.
func _item_of(library: MeshLibrary, item: int, is_as_seen: bool) -> _Item:
	var key := [library.get_instance_id(), item, is_as_seen]
	if not _items.has(key):
		_items[key] = (
			_Item.new(library, item, is_as_seen) if item in library.get_item_list() else null
		)
	return _items[key]


func _on_library_changed(map: Node) -> void:
	_items.clear()
	watch(map)
