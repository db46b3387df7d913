@tool
extends RefCounted
## Runs an interpreter in a child to learn whether it can run the engine, at no risk to Godot.

const _Boot := preload("boot.gd")

const ANSWER_MARK := "pings-probe:"

const _POLL_MSEC := 2
const _KEPT_BYTES := 1 << 18


## Returns the answer of [code]pings_py/bridge/probe.py[/code], or a dictionary with only a
## [code]problem[/code]. Waits at most [param timeout] seconds, unless that is 0.
static func run(executable: String, timeout: float) -> Dictionary:
	return ask(executable, _Boot.child_arguments("probe", "main()"), timeout)


## Like [method run], for any program that answers as the probe does.
static func ask(executable: String, arguments: PackedStringArray, timeout: float) -> Dictionary:
	var child := OS.execute_with_pipe(executable, arguments, false)
	if child.is_empty():
		return {"problem": "it can't be started"}
	var deadline := Time.get_ticks_msec() + timeout * 1000.0
	var printed := PackedByteArray()
	var errors := PackedByteArray()
	var is_running := true
	while is_running:
		OS.delay_msec(_POLL_MSEC)
		is_running = OS.is_process_running(child.pid)
		printed = _read_on(child.stdio, printed)
		errors = _read_on(child.stderr, errors)
		if is_running and timeout > 0.0 and Time.get_ticks_msec() > deadline:
			OS.kill(child.pid)
			return {"problem": "it didn't answer within %s s" % String.num(timeout)}
	var json := JSON.new()
	for line in _lines_of(printed):
		if line.begins_with(ANSWER_MARK) and json.parse(line.trim_prefix(ANSWER_MARK)) == OK:
			return json.data
	return {"problem": _explain(_lines_of(errors), OS.get_process_exit_code(child.pid))}


static func _read_on(pipe: FileAccess, so_far: PackedByteArray) -> PackedByteArray:
	return (so_far + pipe.get_buffer(_KEPT_BYTES)).slice(-_KEPT_BYTES)


static func _lines_of(bytes: PackedByteArray) -> PackedStringArray:
	return bytes.get_string_from_utf8().replace("\r", "").split("\n", false)


## Picks the line that says most: the last exception, or else the last line.
static func _explain(lines: PackedStringArray, exit_code: int) -> String:
	var reason := "it ended without an answer (status %d)" % exit_code
	if not lines.is_empty():
		reason = lines[-1]
	for line in lines:
		var is_exception := line.get_slice(":", 0).to_lower().ends_with("error")
		if is_exception and line.get_slice(":", 1).strip_edges():
			reason = line
	if "-X is reserved for implementation-specific arguments" in lines:
		reason = "it is Python 2, and Pings needs 3.11 or newer"
	if not OS.get_environment("PYTHONHOME").is_empty():
		reason += " (PYTHONHOME is set to %s)" % OS.get_environment("PYTHONHOME")
	return reason.strip_edges()
