extends "pings.gd"
## The fort's senses, as docs/senses.md has them.

const Sight := preload("../fort/with_pings/sight.gd")
const Stage := preload("../fort/stage.gd")

const FOOTSTEP := preload("../fort/with_pings/footstep.tres")
const CRASH := preload("../fort/with_pings/crash.tres")

var _stage := Stage.new()
var _portals: Array[PingPortal3D] = []
var _memories: Array[PingMemory] = []


func set_up(description: Dictionary) -> void:
	before_listeners()
	add_child(_stage)
	_stage.build(description.options, preload("../fort/with_pings/guard.tscn"))
	for guard in _stage.guards:
		var memory: PingMemory = guard.get_node(^"Eyes/Memory")
		_stage.watch(_memories.size(), memory.noticed, memory.forgotten)
		_memories.append(memory)
	var rooms: Dictionary[Vector3i, PingRoom3D] = {}
	for ground in _stage.floors:
		var room := PingRoom3D.new()
		room.size = Vector3(Stage.ROOM, 3, Stage.ROOM)
		room.position = ground.position + Vector3(0, 1.5, 0)
		_stage.level.add_child(room)
		rooms[Vector3i(room.position / Stage.ROOM)] = room
	for doorway in _stage.doorways:
		var portal := PingPortal3D.new()
		portal.position = Stage.DOOR_MIDDLE
		portal.room_a = rooms[Vector3i((doorway.position - doorway.basis.z) / Stage.ROOM)]
		portal.room_b = rooms[Vector3i((doorway.position + doorway.basis.z) / Stage.ROOM)]
		portal.shut_loss = 0.7
		portal.openness = _stage.openness[_portals.size()]
		doorway.add_child(portal)
		_portals.append(portal)


func move(step_number: int) -> void:
	_stage.move(step_number)


func step() -> void:
	for door in _stage.sliding:
		_portals[door].openness = _stage.openness[door]
	if _stage.now == Stage.FIRST_LOOK:
		for intruder in _stage.intruders:
			_pings.emit(Sight.new(), intruder)
	for noise in _stage.noises:
		_pings.emit(CRASH if noise.y else FOOTSTEP, _stage.intruders[noise.x])
	_pings.step(1.0 / 60.0)


func take_tally() -> Array:
	for index in _memories.size():
		for trace in _memories[index].get_traces():
			_stage.count_trace(index, trace, trace.awareness, trace.age)
	return _stage.take_tally()
