extends Logger
## Collects one test's checks and everything Godot logs during it, from any thread.

const SUITE_BASE := "res://tests/harness/suite.gd"

var _mutex := Mutex.new()
var _checks := 0
var _failures: Array[String] = []
var _expected: Array[Dictionary] = []
var _logged: Array[Dictionary] = []
var _steps: Array[String]


## [param steps] names the methods that must run to their end.
func _init(steps: Array[String]) -> void:
	_steps = steps


func add_check(held: bool, message: String) -> bool:
	_mutex.lock()
	_checks += 1
	if not held:
		_failures.append("%s: %s" % [_caller(), message])
	_mutex.unlock()
	return held


func expect(kind: String, substring: String, count: int) -> void:
	_expected.append({kind = kind, text = substring, count = count, seen = 0, place = _caller()})


func failures() -> Array[String]:
	var found: Array[String] = _failures.duplicate()
	for entry in _logged:
		if not _claim(entry):
			found.append("{place}: unexpected {kind}: {text}".format(entry))
	for wanted in _expected:
		if wanted.seen != wanted.count:
			found.append('{place}: expected {count} {kind}(s), saw {seen}: "{text}"'.format(wanted))
	if found.is_empty() and _checks == 0 and _expected.is_empty():
		found.append("the test made no check")
	return found


func _log_error(
	function: String,
	file: String,
	line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	error_type: int,
	_script_backtraces: Array[ScriptBacktrace]
) -> void:
	var place := "%s:%d" % [file, line]
	var text := ("%s %s" % [code, rationale]).strip_edges()
	var kind := "warning" if error_type == ERROR_TYPE_WARNING else "error"
	_mutex.lock()
	# A script error ends the function that it happens in, so no expectation may excuse this one.
	if error_type == ERROR_TYPE_SCRIPT and function in _steps:
		_failures.append("%s: %s aborted: %s" % [place, function, text])
	else:
		_logged.append({kind = kind, text = text, place = place})
	_mutex.unlock()


func _claim(entry: Dictionary) -> bool:
	for wanted in _expected:
		if wanted.kind == entry.kind and wanted.text in entry.text and wanted.seen < wanted.count:
			wanted.seen += 1
			return true
	return false


func _caller() -> String:
	for frame: Dictionary in get_stack():
		if frame.source not in [SUITE_BASE, get_script().resource_path]:
			return "%s:%d" % [frame.source, frame.line]
	return "?"
