extends Node
## Runs tests: `-- TRANSPORT LIST`, where each line of that file is `SUITE::TEST`. It reports in
## marked lines, which suite_run.py reads.

const Suite := preload("res://tests/harness/suite.gd")
const Verdict := preload("res://tests/harness/verdict.gd")

@onready var _pings := get_node("/root/Pings")


func _ready() -> void:
	var arguments := OS.get_cmdline_user_args()
	await get_tree().process_frame
	var script: GDScript
	for line in FileAccess.get_file_as_string(arguments[1]).split("\n"):
		var path := line.get_slice("::", 0)
		if script == null or script.resource_path != path:
			if script:
				_renew_autoload()
			script = load(path) as GDScript
		if script == null or not script.can_instantiate() or not _is_suite(script):
			printerr("%s must parse, and extend res://tests/harness/suite.gd" % path)
			get_tree().quit(1)
			return
		print("\n@@begin ", line)
		var failures := await _run(script, line.get_slice("::", 1))
		if _pings.transport != arguments[0]:
			failures.append('the transport is "%s", not "%s"' % [_pings.transport, arguments[0]])
		print("\n@@end ", JSON.stringify(failures))
	get_tree().quit()


## So that no suite inherits an engine, a Python session or a mode that another has switched on.
## The node has to stay, since the name `Pings` is bound to it.
func _renew_autoload() -> void:
	var root := get_tree().root
	var script: Script = _pings.get_script()
	root.remove_child(_pings)
	_pings.notification(NOTIFICATION_PREDELETE)
	_pings.set_script(null)
	_pings.set_script(script)
	_pings.request_ready()
	root.add_child(_pings)
	root.move_child(_pings, 0)


func _is_suite(script: Script) -> bool:
	return script != null and (script == Suite or _is_suite(script.get_base_script()))


func _run(script: GDScript, test: String) -> Array[String]:
	var steps: Array[String] = ["before_each", test, "after_each"]
	var verdict := Verdict.new(steps)
	var old_orphans := get_orphan_node_ids()
	var auto_step: bool = _pings.auto_step
	OS.add_logger(verdict)

	var suite: Suite = script.new()
	suite.name = "Suite"
	suite.verdict = verdict
	get_tree().root.add_child(suite)
	for step in steps:
		await suite.call(step)
	suite.queue_free()
	_reset(auto_step)
	await get_tree().process_frame
	await get_tree().process_frame

	OS.remove_logger(verdict)
	return verdict.failures() + _free_orphans(old_orphans)


func _reset(auto_step: bool) -> void:
	get_tree().paused = false
	Engine.time_scale = 1.0
	_pings.clear()
	_pings.auto_step = auto_step


## Freeing them keeps the leak from showing again at exit, where every test would get the blame.
func _free_orphans(old_orphans: Array[int]) -> Array[String]:
	var failures: Array[String] = []
	for id in get_orphan_node_ids():
		if id not in old_orphans and is_instance_id_valid(id):
			var node: Node = instance_from_id(id)
			failures.append("leaked a node outside the tree: %s" % node)
			node.free()
	return failures
