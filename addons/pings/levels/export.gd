extends Node
## One export of a level: it waits until the scene is built, takes it, watches it, and has
## pings_py/bridge/level_service.py write it.

## After an error, [member problem] says what went wrong.
signal finished

const _Constants := preload("../protocol/constants.gd")
const _Host := preload("../host/host.gd")
const _Kinds := preload("../host/tables/node_kinds.gd")
const _PathWalks := preload("path_walks.gd")
const _PingCatalogue := preload("ping_catalogue.gd")
const _SceneFacts := preload("scene_facts.gd")
const _Sources := preload("sources.gd")
const _Watch := preload("watch.gd")

const _LONGEST_WATCH := 1800.0
# Maps and CSG get their colliders in a deferred call, and physics takes those in a tick later.
const _SETTLING_TICKS := 3
const _MOST_BUILDING_TICKS := 600
const _LONGEST_FALL := 10.0
const _NEVER_BUILT := "walls were still being added after %d ticks. Export once the level is built"

var problem := ""
## How many of each thing the level has.
var summary := ""
## What the user should know of a level that was written.
var notes := PackedStringArray()
## If it is set, it is asked in each tick, and again before the file is written.
var has_failed := Callable()

var _host: _Host
var _path: String
var _seconds: float
var _root: Node
var _ticks_to_wait := _SETTLING_TICKS
var _ticks_building := 0
var _facts := {}
var _watch: _Watch
var _is_holding := false
var _is_over := false


func _init(host: _Host, path: String, watch_seconds: float, root: Node) -> void:
	_host = host
	_path = path
	_seconds = watch_seconds
	_root = root
	process_mode = Node.PROCESS_MODE_ALWAYS
	process_physics_priority = _Constants.MAX_INT


func _ready() -> void:
	get_tree().node_added.connect(_on_node_added)


func _physics_process(delta: float) -> void:
	if is_same(_root, null):
		_root = get_tree().current_scene
	var trouble := _mistake() if _mistake() else _obstacle()
	if trouble:
		stop(trouble)
	elif _watch:
		if _watch.tick(delta):
			_write()
	elif not _Watch.is_running and _is_built():
		_take()


func _exit_tree() -> void:
	stop("the game quit first. Await the call, so that it runs until the export is over")


## What [method Pings.export_level] does with the result.
func report() -> bool:
	if problem:
		push_error("Pings: %s was not written: %s." % [_path, problem])
	for note in notes:
		push_warning("Pings: " + note)
	return problem.is_empty()


func stop(reason: String) -> void:
	if _is_over:
		return
	_is_over = true
	problem = reason
	set_physics_process(false)
	_hold(false)
	if _watch:
		_watch.close()
	queue_free()
	finished.emit()


func _obstacle() -> String:
	if has_failed and has_failed.call():
		return "a script has failed"
	if not _host.wire.transport:
		return "the engine isn't running"
	if not (is_instance_valid(_root) and _root.is_inside_tree()):
		return "the scene left the tree before the export was over"
	if _ticks_building >= _MOST_BUILDING_TICKS:
		return _NEVER_BUILT % _ticks_building
	return _watch.problem if _watch else ""


func _mistake() -> String:
	if not OS.has_feature("editor"):
		return "an exported game has no source files. Run the project with Godot's editor build"
	if _path.get_file().is_empty():
		return "the path must name a file"
	if not (_seconds >= 0.0 and _seconds <= _LONGEST_WATCH):
		return "watch must be 0 to %d seconds, not %s" % [_LONGEST_WATCH, _seconds]
	if is_same(_root, null):
		return "there is no current scene. Pass the level's root as the third argument"
	return ""


func _is_built() -> bool:
	# With no step, as in a paused game, nothing else would start the sights or read the maps.
	var calls := _host.tables.before_step.duplicate()
	_host.tables.before_step.clear()
	for each: Callable in calls:
		if each.is_valid():
			each.call()
	_host.stepper.flush()
	if not _is_holding:
		_ticks_to_wait -= 1
	# Guards who walked on meanwhile would be somewhere else in each export.
	var is_baking := _SceneFacts.is_baking(get_tree().root)
	_hold(is_baking)
	if is_baking:
		OS.delay_msec(5)
	return _ticks_to_wait <= 0 and not is_baking


func _hold(is_on: bool) -> void:
	if is_on != _is_holding and not (is_on and get_tree().paused):
		_is_holding = is_on
		get_tree().paused = is_on


func _take() -> void:
	get_tree().node_added.disconnect(_on_node_added)
	_land_those_who_fall()
	var scene := _SceneFacts.new(_host, _root)
	var pings := _PingCatalogue.new(_host, scene)
	var walks := _PathWalks.new(scene)
	_facts = {level = pings.gather().merged(scene.gather()), walks = walks.gather()}
	_facts.sources = _Sources.of(scene.nodes, pings.files)
	_facts.unpaced = walks.unpaced
	_facts.rows = _ask("level.take", {})
	if _is_over:
		return
	if _seconds > 0.0:
		_watch = _Watch.new(_host, scene, _seconds, _facts.rows.budget)
	else:
		_write()


# People place characters a little above the floor, and leave the rest to gravity.
func _land_those_who_fall() -> void:
	for body: CharacterBody3D in _root.find_children("*", "CharacterBody3D", true, false):
		var is_falling := body.velocity.dot(body.up_direction) < 0.0 and not body.is_on_floor()
		if is_falling and body.motion_mode == CharacterBody3D.MOTION_MODE_GROUNDED:
			var fall := -body.up_direction * _LONGEST_FALL
			if body.can_process() and body.test_move(body.global_transform, fall):
				body.move_and_collide(fall)


func _write() -> void:
	if _obstacle():
		stop(_obstacle())
		return
	_facts.watched = _watch.gather() if _watch else null
	_facts.path = ProjectSettings.globalize_path(_path)
	_facts.project = ProjectSettings.globalize_path("res://")
	var reply := _ask("level.write", _facts)
	summary = reply.get("summary", "")
	notes = reply.get("notes", [])
	stop("")


func _ask(call_name: String, fields: Dictionary) -> Dictionary:
	_host.wire.logs_refusals = false
	var reply: Variant = _host.wire.ask(call_name, fields)
	_host.wire.logs_refusals = true
	if reply == null:
		stop(_host.wire.refusal if _host.wire.transport else "the engine has stopped")
	return reply if reply else {}


func _on_node_added(node: Node) -> void:
	if _Kinds.is_fixed(node) and _ticks_to_wait < _SETTLING_TICKS:
		_ticks_building += _SETTLING_TICKS - maxi(_ticks_to_wait, 0)
		_ticks_to_wait = _SETTLING_TICKS
