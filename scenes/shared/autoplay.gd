@abstract class_name Autoplay
extends Node
## Plays a demo when it is run with [code]-- --autoplay[/code], then quits.
##
## With [code]--seconds=N[/code] as well, it plays again and again for that much game time.

const SECONDS := "--seconds="

## Time is up. [method play] must then run to its end without waiting, because Godot leaks a nested
## coroutine that is abandoned.
var is_over := false


func _ready() -> void:
	var arguments := OS.get_cmdline_user_args()
	if "--autoplay" not in arguments:
		return
	if Pings.is_starting:
		await Pings.started
	var repeats := false
	for argument in arguments:
		if argument.begins_with(SECONDS):
			var seconds := argument.trim_prefix(SECONDS)
			if not (seconds.is_valid_float() and seconds.to_float() > 0.0):
				push_error('--seconds needs a positive number, not "%s".' % seconds)
				get_tree().quit(2)
				return
			repeats = true
			_stop_after(seconds.to_float())
	await wait(0.1)
	while not is_over:
		@warning_ignore("redundant_await")
		await play()
		if not repeats:
			break
	await wait(0.1)
	get_tree().quit()


@abstract func play() -> void


## Counts physics ticks, so that the story is the same on every machine.
func wait(seconds: float) -> void:
	for tick in roundi(seconds * Engine.physics_ticks_per_second):
		if is_over:
			return
		await get_tree().physics_frame


## Holds the four movement keys as a stick would.
func steer(keys: Vector2) -> void:
	Input.action_press(&"left", maxf(-keys.x, 0.0))
	Input.action_press(&"right", maxf(keys.x, 0.0))
	Input.action_press(&"up", maxf(-keys.y, 0.0))
	Input.action_press(&"down", maxf(keys.y, 0.0))


func tap(action: StringName) -> void:
	var event := InputEventAction.new()
	event.action = action
	event.pressed = true
	get_viewport().push_input(event)
	await wait(0.3)


func _stop_after(seconds: float) -> void:
	await wait(seconds)
	print("Played for %.1f seconds." % Pings.time)
	is_over = true
	get_tree().paused = true  # So that nothing in the rest of the play is delivered.
