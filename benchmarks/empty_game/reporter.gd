extends Node3D


## Writes the time and Linux's account of this process to the first argument's file, and quits.
func report() -> void:
	var answer := {time = Time.get_unix_time_from_system()}
	var status := FileAccess.open("/proc/self/status", FileAccess.READ)
	answer.status = status.get_buffer(1 << 16).get_string_from_utf8()
	var file := FileAccess.open(OS.get_cmdline_user_args()[0], FileAccess.WRITE)
	file.store_string(JSON.stringify(answer, "", false, true))
	file.close()
	get_tree().quit()
