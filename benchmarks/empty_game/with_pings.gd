extends "reporter.gd"


func _ready() -> void:
	var ears := PingListener3D.new()
	add_child(ears)
	ears.on(Ping, func(_ping: Ping, _locality: PingLocality) -> void: report())
	Pings.emit_at(Ping.new(), Vector3.ZERO)
