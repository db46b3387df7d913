@tool
@icon("../icons/ping_mind.svg")
class_name PingMind
extends Node
## What one character believes, from all its senses: a trace of each source, in named stages.
##
## Put it under a guard, in 3D or 2D. It finds his eyes and ears, also those added later, and calls
## no script until something changes. In a game with a [PingNetwork] the server's mind decides, and
## its copies on the clients show what it believes.

## A trace has risen or fallen by a stage; an empty name is none. A leap fires it for each stage on
## the way, in order. [member stage] is the highest of all traces, so it may be unchanged.
signal stage_changed(trace: PingMindTrace, before: StringName, after: StringName)
## A trace has reached its first stage. It comes once until that trace is forgotten.
signal noticed(trace: PingMindTrace)
## A trace that was noticed has faded to nothing, or was cleared.
signal forgotten(trace: PingMindTrace)

const _Checks := preload("../protocol/checks.gd")
const _Mind := preload("../host/minds/mind.gd")
const _Warnings := preload("../host/minds/warnings.gd")

## Its senses and stages. With none it has a guard's, from [code]addons/pings/minds[/code].
@export var settings: PingMindSettings:
	set(value):
		settings = value
		_mind.changed()
## Its eyes and ears. With none listed, all the 3D or 2D listeners of its actor. Assign a new array
## to change them.
@export var listeners: Array[Node] = []:
	set(value):
		listeners = value
		_mind.changed()
## Off, it senses nothing from the next step on, and what it knows winds down.
@export var enabled := true:
	set(value):
		enabled = value
		_mind.changed()
## Whether a server's [PingNetwork] sends its traces to the clients.
@export var replicated := true

## The highest stage of any trace, or empty.
var stage: StringName:
	get:
		return _mind.stage()
	set(_value):
		_Checks.read_only("stage")
## The highest awareness of any trace, from 0 to 1. It is cheap to read on every frame.
var awareness: float:
	get:
		return _mind.awareness()
	set(_value):
		_Checks.fail(
			"awareness is read-only; use raise_awareness, lower_awareness or a trace's own."
		)
## The trace with the highest awareness, or null.
var strongest: PingMindTrace:
	get:
		return _mind.strongest()
	set(_value):
		_Checks.read_only("strongest")

var _mind := _Mind.new(self)


func _notification(what: int) -> void:
	_mind.notify(what)


func _get_configuration_warnings() -> PackedStringArray:
	return _Warnings.of(self)


## All its traces, the highest awareness first.
func get_traces() -> Array[PingMindTrace]:
	return _mind.traces()


## What it believes of one source, or null. For null, the strongest trace that has no source.
func get_trace(source: Object) -> PingMindTrace:
	return _mind.trace_of(source)


## Adds to its awareness of a source, as when he is shot, past every sense's cap. The last known
## place becomes [param position], a [Vector3] or a [Vector2], or else the source's own. One of its
## traces can stand for the source. The signals fire at once.
func raise_awareness(source: Object, amount: float, position: Variant = null) -> void:
	if _Checks.finite_amount("amount", amount):
		_mind.raise(source, amount, position)


## Takes from its awareness of a source, or from a trace, as when he is bribed. The signals fire at
## once.
func lower_awareness(source: Object, amount: float) -> void:
	if _Checks.finite_amount("amount", amount):
		_mind.lower(source, amount)


## Forgets everything. The signals fire at once, so whatever follows them stays right.
func clear() -> void:
	_mind.clear()


## Tells other minds of one of its traces: by a shout within [param radius], or by radio to its
## whole team. Returns the live ping, or null after an error.
func report(trace: PingMindTrace, radius := INF, occluded := false) -> PingReport:
	return _mind.report(trace, radius, occluded)


## Up to [param count] places where a lost target can be by now, the likeliest first. The first is
## this mind's until its squad has seen it, and no other mind is given it. The level needs a
## [PingPaths3D]. It casts rays, so call it in the physics tick, as when he has arrived.
func search_points(trace: PingMindTrace, count := 1) -> PackedVector3Array:
	return _mind.search(trace, count)


## Like [method search_points], for a level with a [PingPaths2D].
func search_points_2d(trace: PingMindTrace, count := 1) -> PackedVector2Array:
	var points := PackedVector2Array()
	for point in _mind.search(trace, count):
		points.append(Vector2(point.x, point.y))
	return points


## Its traces as text, each with what raised it and by how much.
func why() -> String:
	return _mind.why()
