extends Node3D
## A gun that obeys whoever it is a child of. The player and the guards carry the same scene.
##
## Every gun in range hears a wish. Its Grip responder has Ancestors Only set, so it takes only its
## holder's.

const CAPACITY := 6

var _rounds := 0
var _dropped: Ping

@onready var _in_hand := transform
@onready var _grip: PingResponder = $Listener/Grip
@onready var _loose: PingResponder = $Listener/Loose


func _ready() -> void:
	_grip.on(WantsReloadPing, _on_wants_reload)
	_grip.on(WantsFirePing, _on_wants_fire)
	_grip.on(WantsDropPing, _on_wants_drop)
	_loose.on(WantsPickUpPing, _on_wants_pick_up)


func _on_wants_reload(_ping: Ping, _locality: PingLocality) -> void:
	_rounds = CAPACITY
	_tell("reloads")
	$Reload.emit().rounds = _rounds


func _on_wants_fire(_ping: Ping, _locality: PingLocality) -> void:
	if _rounds == 0:
		_tell("is empty")
		return
	_rounds -= 1
	_tell("fires")
	$Shot.emit().rounds = _rounds
	create_tween().tween_property($Flash, ^"light_energy", 0.0, 0.2).from(6.0)


func _on_wants_drop(_ping: Ping, _locality: PingLocality) -> void:
	_tell("drops to the ground")
	var holder: Node3D = get_parent()
	reparent(holder.get_parent())
	global_position = holder.global_position + Vector3.UP * 0.15
	rotation.z = PI / 2.0
	_loose.enabled = true
	_dropped = $Dropped.emit()


func _on_wants_pick_up(ping: Ping, _locality: PingLocality) -> Ping.Response:
	reparent(ping.source)
	transform = _in_hand
	_loose.enabled = false
	_dropped.cancel()
	_tell("is back in hand")
	# The nearest gun hears first, and its claim keeps the others on the ground.
	return Ping.Response.CLAIM


func _tell(deed: String) -> void:
	StoryPing.tell("%s's gun %s." % [get_parent().name.capitalize(), deed], StoryPing.GOOD)
