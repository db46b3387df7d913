@tool
extends RefCounted
## The responses to one delivery table: for the pings' logs, and as the columns of Respond.

const _Checks := preload("../../protocol/checks.gd")
const _Handler := preload("../planning/handler.gd")
const _LivePings := preload("../timing/live_pings.gd")
const _Responder := preload("../planning/responder.gd")

var columns := {
	ping = PackedInt64Array(),
	responder = PackedInt64Array(),
	head = PackedInt64Array(),
	response = PackedInt64Array(),
}
## Whether any responder has consumed or claimed.
var was_consumed := false


## What a handler means by the value that it returned.
static func interpret(answer: Variant, handler: _Handler) -> Ping.Response:
	if answer is int and answer >= 0 and answer <= Ping.Response.CLAIM:
		return answer
	if answer is int or answer is bool:
		var given := [
			(handler.responder as _Responder).describe(), type_string(typeof(answer)), answer
		]
		_Checks.fail("responder %s returned the %s %s; return a Ping.Response, or nothing." % given)
	elif answer is Object and answer.get_class() == "GDScriptFunctionState":
		return Ping.Response.ACKNOWLEDGE
	return Ping.Response.NONE


## [param head_id] is the id of the listener that began the chain.
func add(
	ping: Ping, id: int, handler: _Handler, head_id: int, response: Ping.Response, time: float
) -> void:
	var responder: _Responder = handler.responder
	if absi(_LivePings.id_of(ping)) == id:  # Otherwise it has been emitted afresh.
		_LivePings.log_of(ping).note(responder.who, response, time, get_instance_id())
	columns.ping.append(id)
	columns.responder.append(responder.id)
	columns.head.append(head_id)
	columns.response.append(response)
	was_consumed = was_consumed or response >= Ping.Response.CONSUME
