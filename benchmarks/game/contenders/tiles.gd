extends "pings.gd"
## Sounds that go round the walls of dungeon.py's TileMapLayer.
##
## Options, besides those of pings.gd: [code]change[/code], what each step begins with ("door" or
## "load"). A load is timed up to the delivery of its first sound.

const Ear2D := preload("../ping_ear_2d.gd")
const OpenHosts := preload("res://addons/pings/host/base/open_hosts.gd")
const TileLevel := preload("../tile_level.gd")

var _host_id: int
var _layer: TileMapLayer
var _paths := PingPaths2D.new()
var _ears: Array[Ear2D] = []


# The nodes that it gives only carry the tallies.
func make_listener(_index: int) -> Node3D:
	var ear := Ear2D.new()
	ear.on(Ear2D.SoundStep, ear.hear)
	add_child(ear)
	_ears.append(ear)
	return make_ear(Node3D.new())


func after_listeners() -> void:
	_host_id = OpenHosts.ids[-1]
	_layer = TileLevel.layer_of(options.tiles)
	add_child(_layer)
	_layer.add_child(_paths)


func move(step_number: int) -> void:
	super(step_number)
	for index in _ears.size():
		_ears[index].position = TileLevel.pixels_of(nodes[index].position)
	match options.get("change"):
		"door":
			# Godot's own drawing and colliders of the cells aren't timed. Ours follows in the step.
			for door: Array in [[frame - 1, TileLevel.FLOOR], [frame, TileLevel.WALL]]:
				var cell: Array = options.doors[door[0]]
				_layer.set_cell(Vector2i(cell[0], cell[1]), 0, door[1])
			_layer.update_internals()
		"load":
			# The engine is rid of the last level before the next is timed.
			_paths.free()
			_pings.step(1.0 / 60.0)
			# Nodes register with the newest host.
			OpenHosts.ids.erase(_host_id)
			OpenHosts.ids.append(_host_id)


func step() -> void:
	if is_instance_valid(_paths):
		_sound(0, ping_places.size())
	else:
		_paths = PingPaths2D.new()
		_layer.add_child(_paths)
		_sound(0, 1)


func take_tally() -> Array:
	if options.get("change") == "load":
		_sound(1, ping_places.size())
	for index in _ears.size():
		ears[index].heard = _ears[index].heard
		ears[index].level = _ears[index].level
		_ears[index].heard = 0
		_ears[index].level = 0.0
	return super()


func _sound(first: int, end: int) -> void:
	for index in range(first, end):
		var ping := Ear2D.SoundStep.new()
		ping.radius = ping_radii[index] * TileLevel.PIXELS
		ping.loudness = index + 1
		_pings.emit_at_2d(ping, TileLevel.pixels_of(ping_places[index]))
	_pings.step(1.0 / 60.0)
