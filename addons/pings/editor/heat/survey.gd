@tool
extends RefCounted
## Has the core work out one heat map of the edited scene, a slice of its places at a time.

signal laid_out(places: Dictionary)
## Each of [param bands] is a place's, from 0 for none up to the number of HEAT_COLOURS.
signal surveyed(first: int, bands: PackedByteArray)

const _Constants := preload("../../protocol/constants.gd")
const _Question := preload("question.gd")
const _SceneMaps := preload("../gizmos/scene_maps.gd")
const _SceneRows := preload("../gizmos/scene_rows.gd")
const _Subject := preload("subject.gd")
const _Wire := preload("../../bridge/wire.gd")

const _PLACES_AT_ONCE := 1024

## From 0 to 1.
var progress := 0.0
## Why there is no map, if so.
var trouble := ""
## Null once it is over.
var question: _Question

var _wire: _Wire
var _maps: _SceneMaps
var _scene: _SceneRows
var _ping: Dictionary
var _is_sight: bool
var _places: Variant
var _done := 0


## [param nodes] are all of the scene's, its root first. A [param cell] of 0 is the usual size.
func _init(wire: _Wire, nodes: Array[Node], subject: _Subject, cell: float) -> void:
	_wire = wire
	_maps = _SceneMaps.new(wire, nodes)
	# Beside guards who have minds, a listener with a script is a door or a lever.
	var has_minds := nodes.any(func(node: Node) -> bool: return node is PingMind)
	_scene = _SceneRows.new(wire, nodes, not has_minds)
	_is_sight = subject.is_sight
	_ping = subject.columns(_scene)
	var floor_plan := {cell = cell, space = _ping.space[0], is_2d = subject.is_2d}
	floor_plan.thief = _ping.source[0]
	floor_plan.merge(subject.walker())
	question = _Question.new(wire, _scene, "AskPlaces", floor_plan)


## Goes on until that time, in microseconds.
func work(deadline: int) -> void:
	while question and question.is_answered_by(deadline):
		var answer: Variant = question.answer
		question = null
		if answer == null:
			trouble = _wire.refusal if _wire.transport else "the engine has stopped"
			return
		if _places == null:
			_places = answer
			laid_out.emit(_places)
		else:
			var bands := _bands_of(answer)
			surveyed.emit(_done, bands)
			_done += bands.size()
		progress = float(_done) / maxi(_places.position.size(), 1)
		var slice: PackedVector3Array = _places.position.slice(_done, _done + _PLACES_AT_ONCE)
		if slice:
			question = _Question.new(_wire, _scene, "AskHeat", {ping = _ping, position = slice})


func close() -> void:
	if question:
		question.drop()
	_maps.close()


func _bands_of(heat: Dictionary) -> PackedByteArray:
	var values: PackedFloat64Array = heat.seconds if _is_sight else heat.strength
	var bands := PackedByteArray()
	bands.resize(values.size())
	for band: Array in (_Constants.SPOTTED_BANDS if _is_sight else _Constants.HEARD_BANDS).slice(1):
		var edge: float = band[1]
		for row in values.size():
			bands[row] += int(values[row] < edge if _is_sight else values[row] > edge)
	return bands
