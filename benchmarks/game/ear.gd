extends Node3D
## A rival's listener. Its responder does the same work as that of ping_ear.gd.

const PlainFootstep := preload("plain_footstep.gd")

var radius := 0.0
var heard := 0
var level := 0.0


func hear(ping: PlainFootstep, attenuation: float) -> void:
	heard += 1
	level += ping.loudness * attenuation


## For the bus, which calls every listener.
func hear_if_near(ping: PlainFootstep, centre: Vector3, ping_radius: float) -> void:
	var squared := global_position.distance_squared_to(centre)
	var reach := ping_radius + radius
	if squared <= reach * reach:
		hear(ping, 1.0 - sqrt(squared) / reach)
