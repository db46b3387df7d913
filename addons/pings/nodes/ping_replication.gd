@tool
@icon("../icons/ping_network.svg")
class_name PingReplication
extends Resource
## One ping type that a [PingNetwork] carries, and on what terms.

const _Checks := preload("../protocol/checks.gd")

## The type. Each subtype needs an entry of its own.
@export var type: Script
## If off, a lost ping is not sent again. Pings with a delay or a duration are always reliable.
@export var reliable := true
## Sends a ping only to the peers that have an observer whose region it reaches. A peer's observers
## are the [PingObserver3D] and [PingObserver2D] nodes that it has authority over.
@export var near_only := false
## Whether clients may send it, from sources that they have authority over.
@export var from_clients := false:
	set(value):
		from_clients = value
		notify_property_list_changed()
## The largest radius of a client's ping, and the furthest that it may lie from its source. Only
## [code]INF[/code] lets clients broadcast.
@export_range(0.0, 100.0, 0.01, "or_greater") var client_radius := 20.0:
	set(value):
		if _Checks.amount("client_radius", value):
			client_radius = value


func _validate_property(property: Dictionary) -> void:
	if property.name == "client_radius" and not from_clients:
		property.usage &= ~PROPERTY_USAGE_EDITOR
