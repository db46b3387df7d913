@tool
extends EditorPlugin
## Uses the real editor as a designer would. A subclass's `play` reports what it sees with `tell`.


func _enter_tree() -> void:
	if OS.get_cmdline_user_args():
		_run.call_deferred()


func play() -> void:
	pass


func tell(what: String, value: Variant) -> void:
	print("told ", JSON.stringify([what, value]))


func pause(seconds := 0.4) -> void:
	await get_tree().create_timer(seconds).timeout
	for _frame in 3:
		await get_tree().process_frame


func until(condition: Callable, seconds := 60.0) -> void:
	var deadline := Time.get_ticks_msec() + 1000 * seconds
	while not condition.call() and Time.get_ticks_msec() < deadline:
		await get_tree().process_frame
	if not condition.call():
		push_error("waited in vain at %s" % [get_stack()])


func folder() -> String:
	return OS.get_cmdline_user_args()[0]


func shoot(file: String) -> void:
	await pause()
	RenderingServer.force_draw()
	get_viewport().get_texture().get_image().save_png(folder().path_join(file + ".png"))


## How many of a viewport's pixels have about this hue.
func count_pixels(viewport: Viewport, colour: Color) -> int:
	RenderingServer.force_draw()
	var image := viewport.get_texture().get_image()
	var count := 0
	for y in range(0, image.get_height(), 2):
		for x in image.get_width():
			var pixel := image.get_pixel(x, y)
			count += int(absf(pixel.h - colour.h) < 0.04 and pixel.s > 0.2 and pixel.v > 0.4)
	return count


func select(node: Node) -> void:
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(node)
	EditorInterface.edit_node(node)
	await pause()


## Moves the real mouse to a point of a control, and may click there.
func point_at(control: Control, at: Vector2, clicks := 0) -> void:
	for point: Vector2 in [at + Vector2.ONE, at]:
		var on_screen := Vector2i(control.get_screen_position() + point)
		OS.execute("xdotool", ["mousemove", str(on_screen.x), str(on_screen.y)])
		await pause(0.05)
	if clicks:
		OS.execute("xdotool", ["click", "--repeat", str(clicks), "1"])
	await pause(0.2)


func click(control: Control) -> void:
	await point_at(control, control.size / 2, 1)


## Drags the real mouse between two points of a control.
func drag(control: Control, from: Vector2, to: Vector2) -> void:
	for step: Variant in [from + Vector2.ONE, from, "mousedown", from.lerp(to, 0.5), to, "mouseup"]:
		if step is Vector2:
			var point := Vector2i(control.get_screen_position() + step)
			OS.execute("xdotool", ["mousemove", str(point.x), str(point.y)])
		else:
			OS.execute("xdotool", [step, "1"])
		await pause(0.1)


func press(key: Key, with_control := false) -> void:
	for pressed: bool in [true, false]:
		var event := InputEventKey.new()
		event.keycode = key
		event.ctrl_pressed = with_control
		event.pressed = pressed
		get_viewport().push_input(event)
	await pause()


## The editor's first node that has this script of the addon.
func find_part(file: String) -> Node:
	var script := load("res://addons/pings/editor/" + file)
	for node in get_tree().root.find_children("*", "", true, false):
		if node.get_script() == script:
			return node
	return null


func show_tab() -> Control:
	var tab := find_part("debugger/tab.gd")
	var dock := tab.get_parent()
	while dock is not EditorDock:
		dock = dock.get_parent()
	dock.make_visible()
	await pause()
	return tab


func texts_of(item: TreeItem) -> Array:
	var texts := [item.get_text(0)]
	for child in item.get_children():
		texts.append_array(texts_of(child))
	return texts


func items_of(list: ItemList) -> Array:
	return range(list.item_count).map(list.get_item_text)


func click_item(list: ItemList, text: String) -> void:
	var index := items_of(list).find_custom(func(item: String) -> bool: return text in item)
	list.select(index)
	list.item_selected.emit(index)
	await pause()


func _run() -> void:
	await pause(1.0)
	await until(func() -> bool: return not EditorInterface.get_resource_filesystem().is_scanning())
	get_window().mode = Window.MODE_WINDOWED
	await pause()
	get_window().position = Vector2i.ZERO
	get_window().size = Vector2i(1600, 900)
	await pause()
	OS.execute("xdotool", ["mousemove", "450", "22", "click", "1"])
	await pause()
	await play()
	get_tree().quit()
