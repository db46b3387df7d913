extends RefCounted
## Carries a noise from room to room through the doors, and to each guard by the loudest way.

const Guard := preload("guard.gd")
const Stage := preload("../stage.gd")

const THROUGH_SHUT_DOOR := 0.3


class Door:
	var position: Vector3
	var rooms: Vector2i
	var openness := 0.0


class Room:
	var doors: Array[Door] = []
	## Of the present noise.
	var ways: Array[Way] = []
	var is_on_way := false


class Way:
	var origin: Vector3
	var reach_left: float
	var share: float


var doors: Array[Door] = []

var _rooms: Array[Room] = []
var _reached: Array[Room] = []


func _init() -> void:
	for _index in Stage.ROOMS_ACROSS.x * Stage.ROOMS_ACROSS.y:
		_rooms.append(Room.new())


func add_door(doorway: Node3D, openness: float) -> void:
	var door := Door.new()
	var across := doorway.basis.z
	door.position = doorway.position + Stage.DOOR_MIDDLE
	door.rooms = Vector2i(_room_at(door.position - across), _room_at(door.position + across))
	door.openness = openness
	doors.append(door)
	_rooms[door.rooms.x].doors.append(door)
	_rooms[door.rooms.y].doors.append(door)


func sound(source: Node3D, reach: float, guards: Array[Guard], now: int) -> void:
	var centre := source.global_position
	var reach_squared := reach * reach
	_spread(_room_at(centre), centre, reach, 1.0)
	for guard in guards:
		var head := guard.head.global_position
		if head.distance_squared_to(centre) > reach_squared:
			continue
		var loudest := 0.0
		var origin: Vector3
		for way in _rooms[_room_at(head)].ways:
			var level := (way.reach_left - way.origin.distance_to(head)) * way.share
			if level > loudest:
				loudest = level
				origin = way.origin
		if loudest > 0.0:
			guard.sense(source, origin, loudest / reach, now)
	for room in _reached:
		room.ways.clear()
	_reached.clear()


func _spread(index: int, origin: Vector3, reach_left: float, share: float) -> void:
	var way := Way.new()
	way.origin = origin
	way.reach_left = reach_left
	way.share = share
	var room := _rooms[index]
	room.ways.append(way)
	_reached.append(room)
	room.is_on_way = true
	for door in room.doors:
		var rest := reach_left - origin.distance_to(door.position)
		if rest > 0.0:
			var beyond := door.rooms.x + door.rooms.y - index
			if not _rooms[beyond].is_on_way:
				var through := lerpf(THROUGH_SHUT_DOOR, 1.0, door.openness)
				_spread(beyond, door.position, rest, share * through)
	room.is_on_way = false


func _room_at(point: Vector3) -> int:
	return int(point.x / Stage.ROOM) * Stage.ROOMS_ACROSS.y + int(point.z / Stage.ROOM)
