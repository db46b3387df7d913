extends RefCounted
## Reaches the Python child that this Godot has started.


static func signal_it(signal_name: String) -> void:
	var pid: int = Pings._host.wire.transport._child._link._pid
	OS.execute("sh", ["-c", "kill -%s %d" % [signal_name, pid]])
