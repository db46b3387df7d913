extends RefCounted
## A node's poses over time, as pings_py/formats/levels/patrols.py takes them.

var times := PackedFloat64Array()
var positions := PackedVector3Array()
var turns := PackedVector4Array()

var _turn_back: Quaternion


## Turns are counted from the global transform [param first].
func _init(first: Variant) -> void:
	_turn_back = _rotation_of(first).inverse()


## A 2D one is laid in the plane z = 0. If it is mirrored, it has been turned over.
static func in_3d(at: Variant) -> Transform3D:
	if at is Transform3D:
		return at
	var x := Vector3(at.x.x, at.x.y, 0.0)
	var y := Vector3(at.y.x, at.y.y, 0.0)
	return Transform3D(x, y, x.cross(y), Vector3(at.origin.x, at.origin.y, 0.0))


## False if it isn't finite, or is scaled to nothing.
static func is_sound(at: Variant) -> bool:
	return at.is_finite() and absf(in_3d(at).basis.determinant()) > 1e-18


func add(time: float, at: Variant) -> void:
	if is_sound(at):
		var turn := _rotation_of(at) * _turn_back
		times.append(time)
		positions.append(in_3d(at).origin)
		turns.append(Vector4(turn.x, turn.y, turn.z, turn.w))


func columns() -> Dictionary:
	return {times = times, positions = positions, turns = turns}


static func _rotation_of(at: Variant) -> Quaternion:
	return in_3d(at).basis.get_rotation_quaternion() if is_sound(at) else Quaternion.IDENTITY
