extends RefCounted
## Tells a recording of the level's walls, for its page: at once, and whenever some come or go.

const _Gathering := preload("../host/senses/walls/gathering/gathering.gd")
const _Host := preload("../host/host.gd")
const _Kinds := preload("../host/tables/node_kinds.gd")

const _MOST_PIECES := 20_000
const _MOST_POINTS := 300_000
const _FRAMES_APART := 30
# A game that keeps building must go on smoothly, so this is all that it spends here.
const _MOST_USEC := 1_000_000

var _host: _Host
var _recorder: String
var _tree := Engine.get_main_loop() as SceneTree
var _has_changed := false
var _frames_to_wait := 0
var _usec_left := _MOST_USEC


## [param recorder] is the name that the recording was started with.
func _init(host: _Host, recorder := "") -> void:
	_host = host
	_recorder = recorder
	_tree.node_added.connect(_note)
	_tree.node_removed.connect(_note)
	_tree.process_frame.connect(_on_frame)
	host.senses.rays.wall_changed.connect(_on_wall_changed)
	_tell()
	_has_changed = true  # CSG that is new has no faces yet.


func _note(node: Node) -> void:
	_has_changed = _has_changed or _Kinds.is_fixed(node)


func _on_wall_changed(_parent: Node) -> void:
	_has_changed = true


func _on_frame() -> void:
	_frames_to_wait -= 1
	if _has_changed and _frames_to_wait <= 0 and _usec_left > 0:
		_frames_to_wait = _FRAMES_APART
		_tell()


func _tell() -> void:
	_has_changed = false
	var began := Time.get_ticks_usec()
	_host.stepper.flush()
	var colliders := _Gathering.new(_host.tables, _host.senses).at_most(_MOST_PIECES, _MOST_POINTS)
	var fields := {name = _recorder, colliders = colliders}
	var reply: Variant = _host.wire.ask("recording.walls", fields)
	_usec_left -= Time.get_ticks_usec() - began if reply and reply.takes_more else _MOST_USEC
