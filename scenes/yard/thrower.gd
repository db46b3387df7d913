extends Node3D
## Aims a bottle while the key is held, shows who would hear it, and throws it on release.

const RANGE := 8.0
const FLIGHT_SECONDS := 0.7

@export var smash: SmashPing

var _forecasts: Array[Label3D] = []

@onready var _target: Node3D = $Target
@onready var _bottle: Node3D = $Bottle


func _physics_process(_delta: float) -> void:
	var was_aiming := _target.visible
	_target.visible = Input.is_action_pressed(&"throw") and not _bottle.visible
	for forecast in _forecasts:
		forecast.text = ""
	if _target.visible:
		_aim()
	elif was_aiming:
		_throw()


func _aim() -> void:
	var far := to_global(Vector3.FORWARD * RANGE)
	var query := PhysicsRayQueryParameters3D.create(global_position, far, 1)
	var hit := get_world_3d().direct_space_state.intersect_ray(query)
	var landing: Vector3 = hit.position + hit.normal * 0.4 if hit else far
	_target.global_position = Vector3(landing.x, 0.0, landing.z)
	_forecasts.clear()
	for pair in Pings.preview(smash, _target):
		if pair[0].owner is Guard:
			_forecasts.append(pair[0].owner.get_node("Forecast"))
			_forecasts[-1].text = "%d%%" % ceili(pair[1].attenuation * 100)


func _throw() -> void:
	StoryPing.tell("Player throws a bottle that %d will hear." % _forecasts.size())
	_forecasts.clear()
	_bottle.show()
	var flight := create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	flight.tween_method(_fly.bind(global_position), 0.0, 1.0, FLIGHT_SECONDS)
	flight.tween_callback(_land)


func _fly(share: float, from: Vector3) -> void:
	var height := Vector3.UP * 8.0 * share * (1.0 - share)
	_bottle.global_position = from.lerp(_target.global_position, share) + height
	_bottle.rotation.x = share * 9.0


func _land() -> void:
	_bottle.hide()
	Pings.emit_at(smash, _target.global_position)  # With no source, so no guard links it to anyone.
