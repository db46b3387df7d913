extends Node
## Plays the scenarios of the first file on the command line, and writes their logs to the second.

const Runner := preload("minds_runner.gd")


func _ready() -> void:
	_play_all.call_deferred()  # The root takes no children while it is getting ready.


func _play_all() -> void:
	var paths := OS.get_cmdline_user_args()
	var logs := {}
	var transports := {}
	for scenario: Dictionary in JSON.parse_string(FileAccess.get_file_as_string(paths[0])):
		var runner := Runner.new()
		get_tree().root.add_child(runner)
		logs[scenario.name] = runner.play(scenario)
		transports[runner.transport] = true
		runner.free()
	var report := {logs = logs, transports = transports.keys()}
	FileAccess.open(paths[1], FileAccess.WRITE).store_string(
		JSON.stringify(report, "", false, true)
	)
	get_tree().quit()
