extends "pings.gd"
## Sounds that go round the walls of dungeon_mesh.py's navigation mesh.
##
## With the option [code]change[/code] as "door", one door opens and another shuts in each step.

const MeshLevel := preload("../mesh_level.gd")
const SoundEar := preload("../sound_ear.gd")

var _level: MeshLevel
var _source := Node.new()
var _doors: Array[CollisionShape3D] = []


func make_listener(_index: int) -> Node3D:
	var ear := SoundEar.new()
	ear.on(SoundEar.SoundStep, ear.hear)
	return ear


func after_listeners() -> void:
	_level = MeshLevel.new(options)
	add_child(_level)
	_level.add_child(_source)
	_level.add_walls(options.walls)
	for door: Array in options.doors:
		_doors.append(_level.add_door(door[0], door[1], door[2]))
	for node in nodes:
		node.reparent(_level)
	_level.region.add_child(PingPaths3D.new())


func move(step_number: int) -> void:
	super(step_number)
	if options.get("change") == "door":
		_doors[posmod(frame - 1, ping_frames.size())].disabled = true
		_doors[frame].disabled = false


func step() -> void:
	for index in ping_places.size():
		var ping := SoundEar.SoundStep.new()
		ping.radius = ping_radii[index]
		ping.loudness = index + 1
		_pings.emit_at(ping, ping_places[index], _source)
	_pings.step(1.0 / 60.0)
