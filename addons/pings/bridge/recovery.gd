@tool
extends "transport.gd"
## The process transport, made to outlive its child.
##
## It keeps a snapshot of the core and every request since. If the child dies or hangs, a new one is
## given those, and then the request that got no answer.

const _Connector := preload("connector.gd")
const _Transport := preload("transport.gd")

# A snapshot is due once the requests since the last are several times its size, so that taking
# them stays a small share of the work, and replaying them short.
const _JOURNAL_SNAPSHOTS := 8
const _SMALLEST_JOURNAL := 1 << 18
const _MOST_REQUESTS := 4096
# A child that dies this often, with no calm in between, would only go on dying.
const _MOST_RESTARTS := 3
const _CALM_REQUESTS := 600

## How often the child has been replaced. What lived outside its core is gone then.
var restarts := 0

var _child: _Transport
var _checkpoint := PackedByteArray()
var _journal: Array[PackedByteArray] = []
var _journal_size := 0
var _recent_restarts := 0
var _calm := 0


func _init(child: _Transport) -> void:
	_child = child
	name = child.name


## Embedded Python can't die alone, so that transport is returned as it is.
static func around(transport: _Transport) -> _Transport:
	return new(transport) if transport and transport.name == &"process" else transport


func exchange(request: PackedByteArray) -> PackedByteArray:
	if failure:
		return PackedByteArray()
	if _is_checkpoint_due():
		_take_checkpoint()
	var reply := _child.exchange(request)
	while reply.is_empty() and _restart():
		reply = _retry(request)
	if not reply.is_empty():
		_journal.append(request)
		_journal_size += request.size()
		_calm += 1
	return reply


func close() -> void:
	super()
	_child.close()


func _is_checkpoint_due() -> bool:
	var room := maxi(_JOURNAL_SNAPSHOTS * _checkpoint.size(), _SMALLEST_JOURNAL)
	return _journal_size > room or _journal.size() > _MOST_REQUESTS


func _take_checkpoint() -> void:
	var reply := _tell("checkpoint", {})
	var checkpoint: Variant = bytes_to_var(reply)[1] if reply else null
	if checkpoint is PackedByteArray:  # There is none in the middle of a step.
		_checkpoint = checkpoint
		_journal.clear()
		_journal_size = 0


func _restart() -> bool:
	var cause := _child.failure
	_recent_restarts = 1 if _calm >= _CALM_REQUESTS else _recent_restarts + 1
	_calm = 0
	if _recent_restarts > _MOST_RESTARTS:
		failure = "%s, and it had just been restarted %d times" % [cause, _MOST_RESTARTS]
		return false
	var child := _Connector.open(name)
	if not child:
		failure = cause
		return false
	push_warning("Pings: the engine was restarted and brought back to where it was: %s." % cause)
	_child = child
	restarts += 1
	if not _checkpoint.is_empty():
		_tell("restore", {checkpoint = _checkpoint})
	for request in _journal:
		_tell("replay", {request = request})
	return true


# The core's commands can simply be sent again. A call to the game's Python may be what killed the
# child, and its object is gone, so that call has failed.
func _retry(request: PackedByteArray) -> PackedByteArray:
	var commands: Array = bytes_to_var(request)
	if commands.is_empty() or not commands[-1][0].begins_with("script."):
		return _child.exchange(request)
	if _tell("replay", {request = request}).is_empty():
		return PackedByteArray()
	return var_to_bytes(["Failure", "the Python process died or hung during the call", 0])


func _tell(call_name: String, fields: Dictionary) -> PackedByteArray:
	return _child.exchange(var_to_bytes([["session." + call_name, fields]]))
