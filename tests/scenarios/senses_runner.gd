extends "runner.gd"
## Adds the operations of activation and the senses.


class Diarist:
	extends PingComponent

	var note: Callable

	func _update_slot(slot: int, _delta: float) -> void:
		note.call("update", slot)

	func _activation_changed(active: bool) -> void:
		note.call("active", active)

	func _ai_changed(active: bool) -> void:
		note.call("ai", active)


func _do_set(op: Dictionary) -> void:
	if op.field == "ai_mode":
		op.target.get_node("Activator").ai_mode = PingActivator3D.AiMode[op.value]
	else:
		_assign(op.target, {op.field: op.value}, [op.field])


func _do_room(op: Dictionary) -> void:
	var room := PingRoom3D.new()
	room.size = _point(op.size)
	_add(op, room)


func _do_portal(op: Dictionary) -> void:
	var portal := PingPortal3D.new()
	_assign(portal, op, ["room_a", "room_b", "openness", "open_loss", "shut_loss"])
	_add(op, portal)


func _do_wall(op: Dictionary) -> void:
	var box := AABB(_point(op.low), Vector3.ZERO).expand(_point(op.high))
	var collision := CollisionShape3D.new()
	collision.shape = BoxShape3D.new()
	collision.shape.size = box.size
	collision.shape.margin = 0.0
	var wall := PingWall.new()
	wall.transmission = op.transmission
	var body := StaticBody3D.new()
	body.position = box.get_center()
	body.add_child(collision)
	body.add_child(wall)
	add_child(body)


func _do_ray_budget(op: Dictionary) -> void:
	_engine.set_ray_budget(op.rays)


func _do_activator(op: Dictionary) -> void:
	var activator := PingActivator3D.new()
	activator.name = "Activator"
	activator.ai_mode = PingActivator3D.AiMode[op.get("ai_mode", "VISIBLE_OR_IN_RANGE")]
	var body := Node3D.new()
	body.add_child(activator)
	_add(op, body)


func _do_observer(op: Dictionary) -> void:
	var observer := PingObserver3D.new()
	observer.radius = op.radius
	_add(op, observer)


func _do_component(op: Dictionary) -> void:
	var diarist := Diarist.new()
	diarist.note = _note_callback.bind(op.name)
	for slot: int in op.slots.size():
		diarist.set_update(slot, PingComponent.Condition[op.slots[slot][0]], op.slots[slot][1])
	_add(op, diarist)


func _note_callback(what: String, value: Variant, component: String) -> void:
	_log.append([what, _steps, component, value])


func _do_memory(op: Dictionary) -> void:
	var memory := PingMemory.new()
	memory.ping_types = [TYPES.Noise]
	_assign(memory, op, ["span", "gain", "decay", "threshold"])
	memory.noticed.connect(_note_trace.bind("noticed", op.name))
	memory.forgotten.connect(_note_trace.bind("forgotten", op.name))
	_keep(op, memory)
	op.listener.add_child(memory)


func _note_trace(trace: PingTrace, what: String, memory: String) -> void:
	var who := [what, _steps, memory, _name_of(trace.source)]
	_log.append(who + _numbers(trace.position) + [trace.strength, trace.awareness])


func _do_explain(op: Dictionary) -> void:
	var explanation := _engine.explain(op.target, op.listener)
	var who := ["explained", _steps, _name_of(op.target), _name_of(op.listener), explanation.reason]
	_log.append(who + ([null] if is_nan(explanation.margin) else [explanation.margin]))


func _do_preview(op: Dictionary) -> void:
	if op.target.is_live:
		for pair in _engine.preview(op.target):
			var who := ["foretold", _steps, _name_of(op.target), _name_of(pair[0])]
			_log.append(who + [pair[1].distance, pair[1].attenuation])
