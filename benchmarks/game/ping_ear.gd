extends PingListener3D
## Our listener. Its responder does the same work as that of ear.gd.

const Footstep := preload("footstep.gd")

var heard := 0
var level := 0.0


func hear(ping: Footstep, locality: PingLocality) -> Ping.Response:
	heard += 1
	level += ping.loudness * locality.attenuation
	return Ping.Response.NONE


func acknowledge(ping: Footstep, locality: PingLocality) -> Ping.Response:
	hear(ping, locality)
	return Ping.Response.ACKNOWLEDGE
