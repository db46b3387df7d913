extends Node
## Plays the main scene with key presses that come from the X server.

signal told
signal stepped(radius: float)

var _player: Node3D


func _ready() -> void:
	# Drawing in software would take most of the time, and keys don't depend on it.
	RenderingServer.render_loop_enabled = false
	add_child(load(ProjectSettings.get_setting("application/run/main_scene")).instantiate())
	_player = get_child(0).get_node("Heist/Player")
	var listener := PingGlobalListener.new()
	add_child(listener)
	listener.on(Ping, _on_ping)
	await get_tree().process_frame

	# With no window manager, keys go to the window under the pointer.
	var centre := get_window().position + get_window().size / 2
	_xdotool(["mousemove", str(centre.x), str(centre.y)])
	for key in ["space", "r", "space", "g", "e"]:
		_xdotool(["key", key])
		await told
	await _walk(["c", "a"])
	await _walk(["Right"])
	await _walk(["Shift_L", "Left"])
	_xdotool(["key", "Return"])
	await _player.tree_exited
	print("Restarted.")
	get_tree().quit()


func _on_ping(ping: Ping, _locality: PingLocality) -> void:
	if ping.source == _player and ping is NoisePing and ping is not GunPing:
		stepped.emit(ping.radius)
	elif ping is StoryPing and ping.text.begins_with("Player's gun"):
		told.emit()


func _walk(keys: Array) -> void:
	_xdotool(["keydown"] + keys)
	var radius: float = await stepped
	print(
		"Step of radius %.1f, going %s." % [radius, "right" if _player.velocity.x > 0 else "left"]
	)
	_xdotool(["keyup"] + keys)
	while Input.is_anything_pressed():
		await get_tree().process_frame


func _xdotool(arguments: Array) -> void:
	if OS.execute("xdotool", arguments) != 0:
		push_error("xdotool failed: %s" % [arguments])
