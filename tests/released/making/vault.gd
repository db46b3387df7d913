extends "../game/vault.gd"
## Plays the vault as keep.gd plays the keep, with the same arguments.


func _ready() -> void:
	var arguments := OS.get_cmdline_user_args()
	await build()
	opening()
	var save := Pings.save_state()
	FileAccess.open(arguments[0], FileAccess.WRITE).store_line(JSON.stringify(save))
	if arguments.size() > 1:
		Pings.start_recording(arguments[1])
	ending()
	print("the end")
	Pings.load_state(save)
	_minds.Rover.raise_awareness($Dog, 0.5)
	_minds.Sentry.clear()
	$Tiles.set_cell(Vector2i(6, 3), 0, Vector2i.ZERO, 1)
	# A light's texture is forgotten once it is freed, and another has been read.
	for size in [8, 4]:
		$Lamp.texture = _glow(size)
		await _settle()
	for child in get_children():
		child.free()
	await _settle()
	Pings.stop_recording()
	get_tree().quit()


func _settle() -> void:
	for _tick in 2:
		await get_tree().physics_frame
	Pings.light_at_2d(Vector2(112, 72))
	Pings.emit_at(_footstep(1), Vector3(7, 1, 107))  # Too quiet for the groom.
	Pings.step(0.25)
