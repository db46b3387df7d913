extends "pings.gd"
## Pings that go through the doors of level.py's rooms.
##
## Options, besides those of pings.gd: [code]change[/code], what each step begins with ("door",
## "lift" or "load"); and [code]nested[/code], whether each room has a parent of its own.

const OpenHosts := preload("res://addons/pings/host/base/open_hosts.gd")

var _host_id: int
var _level: Node3D
var _lift: Node3D
var _doors: Array[PingPortal3D] = []


func after_listeners() -> void:
	_host_id = OpenHosts.ids[-1]
	_build()


func move(step_number: int) -> void:
	super(step_number)
	if options.change == "load":
		# The engine is rid of the last level before the next is timed.
		_level.free()
		_step_through_doors()
		take_tally()
		# Nodes register with the newest host.
		OpenHosts.ids.erase(_host_id)
		OpenHosts.ids.append(_host_id)


func step() -> void:
	match options.change:
		"door":
			_doors[options.shut[frame - 1]].openness = 1
			_doors[options.shut[frame]].openness = 0
		"lift":
			_lift.position.y = 10 + frame
		"load":
			_build()
	_step_through_doors()


func _step_through_doors() -> void:
	for index in ping_places.size():
		var ping := Footstep.new()
		ping.radius = ping_radii[index]
		ping.loudness = index + 1
		ping.through_portals = true
		_pings.emit_at(ping, ping_places[index])
	_pings.step(1.0 / 60.0)


func _build() -> void:
	_level = _add(Node3D.new(), self)
	var rooms: Array[PingRoom3D] = []
	for centre: Vector3 in options.rooms:
		var parent := _add(Node3D.new(), _level) if options.get("nested") else _level
		rooms.append(_add(PingRoom3D.new(), parent, centre))
		rooms[-1].size = options.room_size[0]
	_doors.clear()
	for index: int in options.doors.size():
		_doors.append(_add(PingPortal3D.new(), _level, options.doors[index]))
		_doors[-1].room_a = rooms[options.sides[index][0]]
		_doors[-1].room_b = rooms[options.sides[index][1]]
	_lift = _add(Node3D.new(), _level, Vector3(0, 10, 0))
	var cabin := _add(PingRoom3D.new(), _lift)
	_add(PingPortal3D.new(), _lift).room_a = cabin


func _add(node: Node3D, parent: Node, at := Vector3.ZERO) -> Node3D:
	node.position = at
	parent.add_child(node)
	return node
