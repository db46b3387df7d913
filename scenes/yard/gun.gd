extends Node3D
## A gun that obeys whoever it is a child of. The player and the guards carry the same scene.
##
## Every gun in range hears a wish. Its Grip responder has Ancestors Only set, so it takes only its
## holder's. Its Loose responder answers with Claim, so that only the nearest thing is used.

const CAPACITY := 6

@export var shot: GunPing
@export var reload: GunPing

var _rounds := 0
var _dropped: Ping

@onready var _in_hand := transform
@onready var _loose: PingResponder = $Listener/Loose


func _on_grip_pinged(wish: Ping, _locality: PingLocality) -> void:
	if wish is WantsReloadPing:
		_reload()
	elif wish is WantsFirePing:
		_fire()
	elif wish is WantsDropPing:
		_drop()


func _on_loose_pinged(wish: WantsUsePing, _locality: PingLocality) -> void:
	reparent(wish.source)
	transform = _in_hand
	_loose.enabled = false
	_dropped.cancel()
	_tell("is back in hand")


func _reload() -> void:
	_rounds = CAPACITY
	_tell("reloads")
	Pings.emit(reload, get_parent()).rounds = _rounds


func _fire() -> void:
	if _rounds == 0:
		_tell("is empty")
		return
	_rounds -= 1
	_tell("fires")
	Pings.emit(shot, get_parent()).rounds = _rounds
	_send_bullet()
	create_tween().tween_property($Flash, ^"light_energy", 0.0, 0.2).from(6.0)


func _send_bullet() -> void:
	var aim: RayCast3D = $Aim
	aim.force_raycast_update()
	var end := aim.get_collision_point() if aim.is_colliding() else to_global(aim.target_position)
	var flight := create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	$Bullet.global_position = global_position
	$Bullet.show()
	flight.tween_property($Bullet, ^"global_position", end, $Bullet.emit().duration)
	flight.tween_callback($Bullet.hide)


func _drop() -> void:
	_tell("drops to the ground")
	var holder: Node3D = get_parent()
	reparent(holder.get_parent())
	global_position = holder.global_position + Vector3.UP * 0.15
	rotation.z = PI / 2.0
	_loose.enabled = true
	_dropped = $Dropped.emit()


func _tell(deed: String) -> void:
	StoryPing.tell("%s's gun %s." % [get_parent().name.capitalize(), deed], StoryPing.GOOD)
