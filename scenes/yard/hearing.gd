extends PingResponder
## A faint noise turns the guard's head, and a loud one draws the guard to it.

@export var guard: Guard
## The least attenuation that is worth a walk.
@export_range(0.0, 1.0, 0.01) var loud := 0.35


func _ready() -> void:
	on(NoisePing, _on_noise)


func _on_noise(noise: NoisePing, locality: PingLocality) -> void:
	if guard.is_hunting():
		return
	var heard := (
		"%s hears %s at %d%%" % [guard.title, noise.description, ceili(locality.attenuation * 100)]
	)
	if locality.origin != noise.position:
		heard += " via a door"
	var was_investigating := guard.state == Guard.State.INVESTIGATING
	if locality.attenuation >= loud:
		if not was_investigating or noise is GunPing:
			StoryPing.tell(heard + " and investigates.", StoryPing.BAD)
		guard.investigate(locality.origin)
	elif not was_investigating:
		if guard.state != Guard.State.LOOKING:
			StoryPing.tell(heard + " and looks round.", StoryPing.WARY)
		guard.look_towards(locality.origin)
