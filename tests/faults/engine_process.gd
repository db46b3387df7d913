extends RefCounted
## Reaches the Python child that this Godot has started.


static func signal_it(signal_name: String) -> void:
	var pid: int = Pings._host.wire.transport._child._link._pid
	if OS.has_feature("windows"):
		assert(signal_name == "KILL", "Windows has no other signal")
		OS.execute("taskkill", ["/f", "/pid", pid])
	else:
		OS.execute("sh", ["-c", "kill -%s %d" % [signal_name, pid]])
