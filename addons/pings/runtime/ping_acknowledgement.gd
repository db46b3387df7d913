@tool
class_name PingAcknowledgement
extends RefCounted
## One responder's entry in [member Ping.acknowledgements].

## The [PingResponder], or the [PingHandle] that a listener's [code]on[/code] returned. Null once
## that is freed.
var responder: Object:
	get:
		return instance_from_id(_responder_id)
	set(_value):
		preload("../protocol/checks.gd").read_only("responder")
## Its answer. A firmer one replaces a soft acknowledgement.
var response := Ping.Response.NONE
## When it first answered, on the clock of [code]Pings.time[/code].
var first_time := 0.0
## When it last answered.
var last_time := 0.0
## The pulses that it has answered.
var count := 0

var _responder_id := 0
var _last_table := 0
