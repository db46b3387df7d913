@abstract class_name Autoplay
extends Node
## Plays a demo when it is run with [code]-- --autoplay[/code], then quits.
##
## With [code]--seconds=N[/code] as well, it plays again and again for that much game time.

const SECONDS := "--seconds="


func _ready() -> void:
	var arguments := OS.get_cmdline_user_args()
	if "--autoplay" not in arguments:
		return
	var repeats := false
	for argument in arguments:
		if argument.begins_with(SECONDS):
			repeats = true
			_quit_after(argument.trim_prefix(SECONDS))
	await wait(0.1)
	await play()
	while repeats:
		await play()
	await wait(0.1)
	get_tree().quit()


@abstract func play() -> void


## Counts physics ticks, so that the story is the same on every machine.
func wait(seconds: float) -> void:
	for tick in roundi(seconds * Engine.physics_ticks_per_second):
		await get_tree().physics_frame


func _quit_after(seconds: String) -> void:
	if not (seconds.is_valid_float() and seconds.to_float() > 0.0):
		push_error('--seconds needs a positive number, not "%s".' % seconds)
		get_tree().quit(2)
		return
	await wait(seconds.to_float())
	print("Played for %.1f seconds." % Pings.time)
	get_tree().quit()
