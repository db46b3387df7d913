@abstract
extends Node
## One way to deliver a scene's pings, with listeners of its own. Only [method step] is timed.

const Ear := preload("ear.gd")

var options: Dictionary
var is_static: bool
var pings_last: bool
var listener_radii: PackedFloat64Array
var ping_radii: PackedFloat64Array
## By frame.
var ping_frames: Array[PackedVector3Array] = []
## The frame of the coming step, and the places of its pings.
var frame := 0
var ping_places: PackedVector3Array
## The listeners. Each has [code]heard[/code] and [code]level[/code], as an [code]Ear[/code] does.
var nodes: Array[Node3D] = []
## Those that [method make_ear] made, typed so that calls to them are as fast as they can be.
var ears: Array[Ear] = []

var _listener_frames: Array[PackedVector3Array] = []

## Makes the pings and delivers them.
@abstract func step() -> void


func set_up(description: Dictionary) -> void:
	options = description.options
	is_static = description.is_static
	pings_last = description.pings_last
	listener_radii = description.listener_radii
	ping_radii = description.ping_radii
	ping_frames.assign(description.pings)
	_listener_frames.assign(description.listeners)
	before_listeners()
	for index in listener_radii.size():
		var node := make_listener(index)
		node.position = _listener_frames[0][index]
		add_child(node)
		nodes.append(node)
	after_listeners()


func before_listeners() -> void:
	pass


func make_listener(_index: int) -> Node3D:
	return make_ear(Node3D.new())


func after_listeners() -> void:
	pass


func make_ear(node: Node3D) -> Ear:
	node.set_script(Ear)
	ears.append(node)
	return node


func move(step_number: int) -> void:
	frame = step_number % ping_frames.size()
	ping_places = ping_frames[frame]
	if not is_static:
		var places := _listener_frames[frame]
		for index in nodes.size():
			nodes[index].position = places[index]


## The sums that referee.py calls a tally, of the deliveries since the last call.
func take_tally() -> Array:
	var deliveries := 0
	var who := 0
	var what := 0.0
	var weight := 0
	for node in nodes:
		weight += 1
		if node.heard:
			deliveries += node.heard
			who += node.heard * weight
			what += node.level * weight
			node.heard = 0
			node.level = 0.0
	return [deliveries, who, what]
