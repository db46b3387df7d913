extends PingListener3D
## As ping_ear.gd, for sounds.

const SoundStep := preload("sound_step.gd")

var heard := 0
var level := 0.0


func hear(ping: SoundStep, locality: PingLocality) -> Ping.Response:
	heard += 1
	level += ping.loudness * locality.attenuation
	return Ping.Response.NONE
