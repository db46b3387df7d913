extends PingListener3D
## Is hurt by blasts, and takes a health pack only when it needs one.

## It has used a health pack.
signal healed

const FULL_HEALTH := 100

var _health := FULL_HEALTH:
	set(value):
		_health = clampi(value, 1, FULL_HEALTH)
		create_tween().tween_property($HealthBar/Fill, ^"scale:x", _health / 100.0, 0.3)


func _ready() -> void:
	$Name.text = name
	on(HealthPackPing, _on_health_pack)


func _on_blast_pinged(blast: BlastPing, locality: PingLocality) -> void:
	var damage := roundi(blast.damage * locality.attenuation)
	_health -= damage
	$Badge.pop("-%d" % damage, StoryPing.BAD, 3.0)
	StoryPing.tell("The %s is hurt, and has %d health." % [name, _health], StoryPing.BAD)


func _on_health_pack(_pack: HealthPackPing, _locality: PingLocality) -> Ping.Response:
	if _health == FULL_HEALTH:
		StoryPing.tell("The %s passes the health pack on." % name)
		return Ping.Response.NONE
	$Badge.pop("+%d" % (FULL_HEALTH - _health), StoryPing.GOOD, 3.0)
	_health = FULL_HEALTH
	StoryPing.tell("The %s uses the health pack." % name, StoryPing.GOOD)
	healed.emit()
	return Ping.Response.CONSUME
