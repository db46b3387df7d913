@tool
extends RefCounted
## Batches commands for the core and brings back its replies.
##
## A command is a name and a dictionary of fields, as pings_py/protocol/commands.py declares them.

## [member is_starting] has turned false. If the engine has failed to start, there is no transport.
signal started

const _Connector := preload("connector.gd")
const _Recovery := preload("recovery.gd")
const _Transport := preload("transport.gd")

const STILL_STARTING := "%s needs the engine, which is still starting: await Pings.started first."

## The name of the last reply; empty if the engine failed.
var reply_name: String
## Why the engine refused the last command, if it did.
var refusal: String
var logs_refusals := true
## Null if the engine isn't running.
var transport: _Transport
## Whether a transport is yet to come. What is queued waits for it.
var is_starting := false
## Null, or the `id` of each ping that an idle step must move, and the `index` of its source.
var followers: Variant

var _outbox := []
var _awaited: _Transport
# The core's word that, unless it is told more, a step before this time only moves the clock.
var _idle_until := 0
# Such steps that it has yet to hear of, and the time of the last.
var _idle_steps := 0
var _idle_time := 0
# Where the followers' sources were last.
var _idle_positions := PackedVector3Array()


func _init(preferred_transport := "") -> void:
	use(_Recovery.around(_Connector.open(preferred_transport)))


## Turns dictionaries that all have the same keys into packed columns.
static func to_columns(rows: Array[Dictionary]) -> Dictionary:
	var columns := {}
	for key: Variant in rows[0]:
		var values := []
		for row in rows:
			values.append(row[key])
		columns[key] = _packed(values)
	return columns


## Takes a transport, at once or when it has started.
func use(opened: _Transport) -> void:
	is_starting = opened != null and opened.is_starting
	transport = null if is_starting else opened
	_awaited = opened if is_starting else null
	if is_starting:
		opened.started.connect(_on_started)


## How often the engine's process has been replaced.
func restarts() -> int:
	return transport.restarts if transport is _Recovery else 0


## Adds a command to the next exchange.
func queue(command: String, fields: Dictionary) -> void:
	_outbox.append([command, fields])


## Whether a step that ends at [param time] needs no exchange. If so, the next one tells of it.
func idle_to(time: int) -> bool:
	if time >= _idle_until or _outbox:
		return false
	_idle_steps += 1
	_idle_time = time
	return true


## Of the followers' sources in such a step. A ping stays where its source last had a place.
func note_idle_positions(positions: PackedVector3Array) -> void:
	for row in _idle_positions.size():
		if not positions[row].is_finite():
			positions[row] = _idle_positions[row]
	_idle_positions = positions


## Sends what is queued and then this command, and returns its reply: null if the engine is gone.
func ask(command: String, fields := {}, name_in_errors := command) -> Variant:
	reply_name = ""
	if is_starting:
		push_error("Pings: " + STILL_STARTING % name_in_errors)
		return null
	_outbox.append([command, fields])
	var commands := _outbox
	_outbox = []
	_idle_until = 0
	if _idle_steps:
		commands.push_front(["session.idle", _take_idle_steps()])
	if not transport:
		return null
	var request := var_to_bytes(commands)
	if request.is_empty():
		_outbox = commands.slice(0, -1)
		return _refuse(name_in_errors, "its containers nest too deep, or one holds itself")
	var bytes := transport.exchange(request)
	if bytes.is_empty():
		push_error("Pings: the engine has stopped, so nothing is heard: %s." % transport.failure)
		transport = null
		return null
	var reply: Array = bytes_to_var(bytes)
	if reply[0] == "Failure":
		return _refuse(name_in_errors, reply[1])
	reply_name = reply[0]
	_idle_until = reply[2]
	followers = reply[3] if reply.size() > 3 else null
	return reply[1]


func _on_started() -> void:
	if _awaited.failure:
		push_error("Pings: nothing will be heard, as Python can't start: %s." % _awaited.failure)
	use(null if _awaited.failure else _awaited)
	started.emit()


func _take_idle_steps() -> Dictionary:
	var fields := {steps = _idle_steps, time = _idle_time}
	_idle_steps = 0
	if _idle_positions:
		fields.sources = {index = followers.index, position = _idle_positions}
		_idle_positions = PackedVector3Array()
	return fields


func _refuse(command: String, reason: String) -> Variant:
	refusal = reason
	if logs_refusals:
		push_error("Pings: the engine refused %s: %s" % [command, refusal])
	return null


static func _packed(values: Array) -> Variant:
	match typeof(values[0]):
		TYPE_BOOL:
			return PackedByteArray(values)
		TYPE_INT:
			return PackedInt64Array(values)
		TYPE_FLOAT:
			return PackedFloat64Array(values)
		TYPE_VECTOR3:
			return PackedVector3Array(values)
		TYPE_STRING, TYPE_STRING_NAME:
			return PackedStringArray(values)
	return values
