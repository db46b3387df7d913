extends MultiMeshInstance3D
## Places the guards, and draws each in the colour of the reason for which it is awake.

const Reason := PingActivator3D.WakeReason
const COLOURS: Dictionary[Reason, Color] = {
	Reason.ASLEEP: Color("4a5578"),
	Reason.ALWAYS: Color.WHITE,
	Reason.VISIBLE: Color("ffd166"),
	Reason.IN_RANGE: Color("5fe3b3"),
	Reason.PING: Color("ff6a56"),
}
const SPACING := 2.6

@export var guard_scene: PackedScene
@export var columns := 100
@export var rows := 50

var counts: Dictionary[Reason, int] = {}

var _reasons: Array[Reason] = []
# Only these can move, so only these are drawn anew.
var _awake: Dictionary[int, Node3D] = {}


func _ready() -> void:
	multimesh.instance_count = columns * rows
	for reason in COLOURS:
		counts[reason] = 0
	var dice := RandomNumberGenerator.new()
	dice.seed = 1
	for index in multimesh.instance_count:
		var guard: Node3D = guard_scene.instantiate()
		var cell := Vector2(
			index % columns - columns / 2.0, floorf(index / float(columns)) - rows / 2.0
		)
		guard.position = (
			Vector3(cell.x + dice.randf() * 0.6, 0, cell.y + dice.randf() * 0.6) * SPACING
		)
		guard.name = "Guard%d" % index
		add_child(guard)
		guard.get_node(^"Activator").reason_changed.connect(_on_reason_changed.bind(index, guard))
		_reasons.append(Reason.ASLEEP)
		counts[Reason.ASLEEP] += 1
		multimesh.set_instance_color(index, COLOURS[Reason.ASLEEP])
		multimesh.set_instance_transform(index, guard.transform)


func _process(_delta: float) -> void:
	for index in _awake:
		multimesh.set_instance_transform(index, _awake[index].transform)


func _on_reason_changed(index: int, guard: Node3D) -> void:
	var reason: Reason = guard.get_node(^"Activator").reason
	counts[_reasons[index]] -= 1
	counts[reason] += 1
	_reasons[index] = reason
	multimesh.set_instance_color(index, COLOURS[reason])
	if reason == Reason.ASLEEP:
		_awake.erase(index)
	else:
		_awake[index] = guard
