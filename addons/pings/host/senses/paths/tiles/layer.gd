@tool
extends "../../../tables/entry.gd"
## The row of one TileMapLayer, and those of its cells that the core has yet to hear of.

const _Checks := preload("../../../../protocol/checks.gd")
const _Constants := preload("../../../../protocol/constants.gd")
const _Kinds := preload("kinds.gd")
const _Places := preload("../../../tables/places.gd")
const _Watcher := preload("watcher.gd")

# Of `tile_map_data`.
const _HEADER_BYTES := 2
const _CELL_BYTES := 12
const _BOUNDS := Rect2i(-32768, -32768, 65536, 65536)
# Reading one cell here takes about as long as Godot does to write out this many.
const _BULK_GAIN := 32
# A layer that tells of no changes is read again after a tick for each so many of its cells.
const _CELLS_A_TICK := 1024
const _TOO_LARGE_TO_COMPARE := 1 << 18
const _SILENT := (
	"Pings: %s is large and has a script, so its changes are found slowly. Add to that script:"
	+ " func _update_cells(cells, _cleanup): paths.refresh(self, cells)"
)

var layer: TileMapLayer
var kinds: _Kinds:
	set(value):
		_is_unread = _is_unread or not kinds or value.keys != kinds.keys
		_is_unread = _is_unread or value.kinds != kinds.kinds
		_is_unread = _is_unread or value.lattice.layout != kinds.lattice.layout
		kinds = value
		changed()

var _is_unread := true
var _changed_cells: Dictionary[Vector2i, bool] = {}
var _tells_of_changes := false
var _has_warned := false
var _cell_count := 0
# Of the last whole read: the tick, and the hash of its data while the core has just that.
var _read_at := 0
var _hash: Variant
var _sent_transform: Transform2D


func _init(own_layer: TileMapLayer) -> void:
	layer = own_layer


func row() -> Dictionary:
	_sent_transform = layer.global_transform
	return {
		name = str(layer.name),
		space = _Places.space_of(layer, true),
		is_upright = true,
		frame = kinds.lattice.frame(_sent_transform),
		is_hex = kinds.lattice.is_hex,
		skin = _Constants.SKIN_2D,
		kinds = kinds.numbers,
		outlines = kinds.outlines,
		tile_keys = kinds.keys,
		tile_kinds = kinds.kinds,
		layout = kinds.lattice.layout,
	}


func remove() -> void:
	if layer.get_script() == _Watcher:
		if layer.is_connected(&"cells_updated", _note_cells):
			layer.disconnect(&"cells_updated", _note_cells)
		layer.set_script(null)
	super()


## The game says that these cells have changed or, with null, that any may have.
func refresh(cells: Variant) -> void:
	if cells == null:
		_is_unread = true
	else:
		_tells_of_changes = layer.has_method(&"_update_cells")
		_note_cells(Array(cells, TYPE_VECTOR2I, &"", null))


## Looks for changes. Returns a row of ReadTileMaps, or an empty one.
func poll() -> Dictionary:
	if layer.global_transform != _sent_transform:
		changed()
	if _is_unread:
		_hash = null
		return _read_whole()
	if layer.get_script() != _Watcher:
		var ticks := Engine.get_physics_frames() - _read_at
		var is_due := (ticks + 1) * _CELLS_A_TICK > _cell_count or Engine.is_editor_hint()
		if is_due and not _tells_of_changes:
			return _read_whole()
	elif not layer.tile_set.get_physics_layers_count():
		layer.update_internals()  # With bodies to build, that isn't safe at every moment.
	if _is_unread:
		return poll()
	return _read_changed() if _changed_cells else {}


func _note_cells(cells: Array[Vector2i]) -> void:
	_is_unread = (
		_is_unread or (cells.size() + _changed_cells.size()) * _BULK_GAIN > _cell_count + 1024
	)
	for cell: Vector2i in [] if _is_unread else cells:
		_changed_cells[cell] = true
		_is_unread = _is_unread or not _BOUNDS.has_point(cell)


func _read_whole() -> Dictionary:
	_watch()
	var data := layer.tile_map_data
	_is_unread = false
	_changed_cells.clear()
	_cell_count = floori(data.size() / float(_CELL_BYTES))
	_read_at = Engine.get_physics_frames()
	if layer.get_script() != _Watcher:
		var before: Variant = _hash
		_hash = hash(data)
		if is_same(before, _hash):
			_warn_if_slow()
			return {}
	if _cell_count > _Constants.MOST_CELLS or not _BOUNDS.encloses(layer.get_used_rect()):
		var text := "sound ignores %s: it may have %d cells, each within 32,767 of its origin."
		_Checks.fail(text % [layer.get_path(), _Constants.MOST_CELLS])
		data = []
	return {id = id, data = data, is_whole = true}


func _read_changed() -> Dictionary:
	var data := PackedByteArray()
	data.resize(_HEADER_BYTES + _CELL_BYTES * _changed_cells.size())
	var at := _HEADER_BYTES
	for cell in _changed_cells:
		var tile := layer.get_cell_atlas_coords(cell)
		data.encode_s16(at, cell.x)
		data.encode_s16(at + 2, cell.y)
		data.encode_s16(at + 4, layer.get_cell_source_id(cell))
		data.encode_s16(at + 6, tile.x)
		data.encode_s16(at + 8, tile.y)
		data.encode_s16(at + 10, layer.get_cell_alternative_tile(cell))
		at += _CELL_BYTES
	_changed_cells.clear()
	_hash = null
	return {id = id, data = data, is_whole = false}


# Not before the first read, or Godot would list every cell of a new layer for it.
func _watch() -> void:
	if not layer.get_script() and not Engine.is_editor_hint():  # It would be saved.
		layer.set_script(_Watcher)
	if layer.get_script() == _Watcher and not layer.is_connected(&"cells_updated", _note_cells):
		layer.connect(&"cells_updated", _note_cells)


func _warn_if_slow() -> void:
	if _cell_count > _TOO_LARGE_TO_COMPARE and not (_has_warned or Engine.is_editor_hint()):
		_has_warned = true
		push_warning(_SILENT % layer.get_path())
