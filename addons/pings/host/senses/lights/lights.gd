@tool
extends "../../tables/registry.gd"
## All lamps, and the ambient light.
##
## Godot doesn't tell when a light changes. So the core names those near the points that it needs,
## and they are read then, with any that have moved and a few of the rest.

const _Glow := preload("glow.gd")
const _Lamp := preload("lamp.gd")
const _Registry := preload("../../tables/registry.gd")
const _Tables := preload("../../tables/tables.gd")

## The lamps that have moved since the last reading.
var moved: Dictionary[_Lamp, bool] = {}
## The indices that [method read] was last given.
var last_read := PackedInt32Array()
## The level of the newest PingAmbientLight, or else what a script has set.
var ambient: float:
	get:
		return _ambiences[-1].level if _ambiences else _ambient
	set(value):
		if _ambiences:
			_ambiences[-1].level = value
		else:
			_ambient = value
			tell_ambient()

var _wire: _Wire
var _glows: _Registry
# By the instance ids of their textures.
var _glow_ids: Dictionary[int, _Glow] = {}
var _stirred: Array[Dictionary] = []
var _ambient := 1.0
var _has_new_ambient := false
var _ambiences: Array[Node] = []


func _init(tables: _Tables) -> void:
	super("Lights")
	can_wait = true
	_wire = tables.wire
	_glows = tables.registries.Glows
	_glows.can_wait = true


## Queues the changes that matter to the core, which has asked of the lamps at these indices.
func read(indices: PackedInt32Array) -> void:
	last_read = indices
	for index in indices:
		var lamp: _Lamp = entries[index]
		if lamp and lamp.is_registered:
			lamp.read()
	for lamp in moved:
		lamp.node.set_notify_transform(true)
		lamp.look()
	moved.clear()
	look_at_some()
	if is_due:
		flush(_wire, false)
	if _stirred:
		_wire.queue("StirLights", _Wire.to_columns(_stirred))
		_stirred.clear()


## For a lamp that only flickers or moves, since a whole row is slow to make and to send.
func stir(row: Dictionary) -> void:
	_stirred.append(row)


func flush(wire: _Wire, may_recycle: bool) -> void:
	super(wire, may_recycle)
	if _glows.is_due:  # A row that has just been made may name a new one.
		_glows.flush(wire, may_recycle)
	if _has_new_ambient:
		_has_new_ambient = false
		wire.queue("SetAmbientLight", {level = ambient})


func node_of(id: int) -> Node:
	return (entries[id & _Constants.INDEX_MASK] as _Lamp).node


func glow_of(texture: Texture2D) -> _Glow:
	var glow: _Glow = _glow_ids.get(texture.get_instance_id())
	if not (glow and glow.is_registered):
		_forget_old_glows()
		glow = _Glow.new(texture)
		_glows.register(glow)
		_glows.watched[glow as _Entry] = true
		_glow_ids[texture.get_instance_id()] = glow
	return glow


func add_ambience(node: Node) -> void:
	_ambiences.append(node)
	tell_ambient()


func remove_ambience(node: Node) -> void:
	_ambiences.erase(node)
	tell_ambient()


## It waits for a step that has other work, so a sunset keeps no step from being idle.
func tell_ambient() -> void:
	_has_new_ambient = true
	is_due = true


## After a load. The scene's own PingAmbientLight stands, as its lamps do.
func restore_ambient(level: float) -> void:
	if _ambiences.is_empty():
		_ambient = level
	tell_ambient()


func close() -> void:
	super()
	moved.clear()


func _forget_old_glows() -> void:
	_glows.look_at_some()
	if _glow_ids.size() > 2 * _glows.watched.size():
		for id: int in _glow_ids.keys():
			if not _glow_ids[id].is_registered:
				_glow_ids.erase(id)
