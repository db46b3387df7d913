@tool
extends "../reader.gd"
## Reads the TileMapLayers in a PingPaths' scope, and those beside one that is.

const _Kinds := preload("kinds.gd")
const _Layer := preload("layer.gd")
const _Wire := preload("../../../../bridge/wire.gd")

const _NO_WALLS := (
	"No tile is a wall. In the TileSet, give the walls collision on a layer of Wall Mask, or add a"
	+ " custom data layer named ping_wall, of type bool, and tick it for them."
)

# Every layer in the tree, with what its kinds of tile were last read from.
var _settings: Dictionary[Node, Array] = {}
var _unsettled: Dictionary[Node, bool] = {}
var _entries: Dictionary[Node, _Layer] = {}
# By those settings, since the chunks of a level share them.
var _kinds: Dictionary[Array, _Kinds] = {}


func _init(own_tables: _Tables, own_rays: _Rays, scopes: Dictionary[Node, Node]) -> void:
	super(own_tables, own_rays, scopes)
	rays.wall_changed.connect(_on_wall_changed)


static func takes(node: Node) -> bool:
	return node is TileMapLayer


static func warnings(nodes: Array[Node], paths: Node) -> PackedStringArray:
	if paths.get_parent().find_children("*", "NavigationRegion2D", true, false):
		return []
	var beside: Array[Node] = []
	if takes(paths.get_parent()) and paths.get_parent().get_parent():
		beside = paths.get_parent().get_parent().get_children().filter(takes)
	for layer: TileMapLayer in nodes + beside:
		if layer.tile_set and _Kinds.new(layer, paths.wall_mask, [0.0, 0.0, 0.0]).keys:
			return []
	return [_NO_WALLS]


func add(node: Node) -> void:
	_settings[node] = []
	_unsettled[node] = true
	node.changed.connect(_unsettle.bind(node))


func remove(node: Node) -> void:
	node.changed.disconnect(_unsettle)
	_settings.erase(node)
	_unsettled.erase(node)
	_drop(node)


func close() -> void:
	_kinds.keys().map(_forget_kinds)


func rescope() -> void:
	_settings.keys().map(_unsettle)


func refresh(map: Node, cells: Variant) -> void:
	for layer: Node in [map] if map else _entries.keys():
		if layer is TileMapLayer and _entries.has(layer):
			_entries[layer].refresh(cells)


func poll() -> void:
	if _unsettled:
		_unsettled.keys().map(_settle)
		_unsettled.clear()
	var reads: Array[Dictionary] = []
	for layer in _entries:
		var read := _entries[layer].poll()
		if read:
			reads.append(read)
	if reads:
		tables.registries.Tiles.flush(tables.wire, false)
		tables.wire.queue("ReadTileMaps", _Wire.to_columns(reads))


func _unsettle(layer: TileMapLayer) -> void:
	_unsettled[layer] = true


func _settle(layer: TileMapLayer) -> void:
	var paths := _paths_of(layer)
	var settings := []
	var fallbacks: Array[float] = []
	if paths and layer.enabled and layer.tile_set:
		fallbacks = [rays.share_of(layer, 0), rays.share_of(layer, 1), rays.share_of(layer, 2)]
		settings = [layer.tile_set, paths.wall_mask, layer.collision_enabled, fallbacks]
	if settings == _settings[layer]:
		return
	_settings[layer] = settings
	if settings and not _kinds.has(settings):
		_forget_unused_kinds()
		_kinds[settings] = _Kinds.new(layer, paths.wall_mask, fallbacks)
		if not layer.tile_set.changed.is_connected(_on_tiles_changed):
			layer.tile_set.changed.connect(_on_tiles_changed)
	if not (settings and _kinds[settings].keys):
		_drop(layer)
		return
	if not _entries.has(layer):
		_entries[layer] = _Layer.new(layer)
		tables.registries.Tiles.register(_entries[layer])
	_entries[layer].kinds = _kinds[settings]


func _paths_of(layer: TileMapLayer) -> Node:
	var paths := scope_of(layer)
	for scope: Node in [] if paths else _scopes.keys():
		if scope is TileMapLayer and scope.get_parent() == layer.get_parent():
			return _scopes[scope]
	return paths


func _drop(layer: TileMapLayer) -> void:
	if _entries.has(layer):
		_entries[layer].remove()
		_entries.erase(layer)


func _forget_unused_kinds() -> void:
	for settings: Array in _kinds.keys():
		if _settings.find_key(settings) == null:
			_forget_kinds(settings)


# This may hold the last reference to the TileSet, which emits `changed` as it is freed.
func _forget_kinds(settings: Array) -> void:
	var tile_set: TileSet = settings[0]
	_kinds.erase(settings)
	if not _kinds.keys().any(func(other: Array) -> bool: return other[0] == tile_set):
		tile_set.changed.disconnect(_on_tiles_changed)


func _on_tiles_changed() -> void:
	for layer in _settings:
		_settings[layer] = [null]
		_unsettle(layer)
	_kinds.keys().map(_forget_kinds)


func _on_wall_changed(parent: Node) -> void:
	for layer in _entries:
		if parent == layer or parent.is_ancestor_of(layer):
			_unsettle(layer)
