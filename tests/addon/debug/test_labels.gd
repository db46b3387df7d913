extends "../support/barracks.gd"
## The overlay's labels and meters share one screen.

var screen: SubViewport
var camera: Node


func build(is_2d: bool) -> void:
	start_level(is_2d)
	screen = add(SubViewport.new(), {size = Vector2i(640, 360), own_world_3d = true})
	level.reparent(screen)
	camera = add(Camera2D.new() if is_2d else Camera3D.new(), {}, screen)
	Pings.show_overlay = true


func after_each() -> void:
	Pings.show_overlay = false
	await physics_ticks(2)


# So many metres fit across the screen, round the origin.
func zoom_to(metres: float) -> RefCounted:
	if flat:
		camera.zoom = Vector2.ONE * 640 / (metres * PIXELS)
	else:
		camera.keep_aspect = Camera3D.KEEP_WIDTH
		camera.set_orthogonal(metres, 0.1, 100.0)
		camera.position.z = 10
	await physics_ticks(3)
	return Pings._overlay.painters.values()[0].board


func check_apart(board: RefCounted) -> void:
	var boxes: Array = board.captions.map(func(each) -> Rect2: return each.box)
	boxes = boxes.filter(func(box: Rect2) -> bool: return box.has_area())
	for box: Rect2 in boxes:
		check_eq(boxes.filter(box.intersects).size(), 1, "%s lies on another" % box)
		check(Rect2(0, 0, 640, 360).encloses(box), "%s is cut off" % box)


func count(board: RefCounted, has_room: bool) -> int:
	var total := 0
	for each: RefCounted in board.captions:
		total += each.count if each.box.has_area() == has_room else 0
	return total


func test_none_covers_another_at_any_zoom_and_those_without_room_are_counted() -> void:
	for is_2d: bool in [false, true]:
		build(is_2d)
		for index in 60:
			var mind := put_guard("Guard%d" % index, index - 29.5)
			mind.raise_awareness(null, 0.3 + index / 100.0, at(0))
		bang(put_person("Thief", 200))
		for x in 20:
			Pings.emit(with(Footstep.new(), {radius = 0.01}), put_person("Walker", x - 9.5))
		step(0)
		# The metres, with the guards and walkers within them.
		for view: Array in [[4, 8], [30, 50], [80, 80], [350, 80]]:
			var board := await zoom_to(view[0])
			check_apart(board)
			var left_out := count(board, false)
			check_eq(count(board, true) + left_out, view[1], "all within %d m" % view[0])
			check_eq(board.note, "No room for %d more" % left_out if left_out else "")
			check(left_out == 0 if view[0] == 4 else view[0] < 350 or left_out > 0)
			var best: RefCounted = board.captions[0]
			check(best.box.has_area() and best.meter > 0.59, "the most aware come first")
		await after_each()
		screen.free()


func test_a_flood_of_one_type_leaves_room_for_a_rare_one() -> void:
	build(true)
	var thief := put_person("Thief")
	Pings.emit(Blast.new(), thief)
	for x in 300:
		Pings.emit_at_2d(Footstep.new(), Vector2(x - 150, x % 17 * 9), thief)
	step(0)
	Pings._overlay.painters.values()[0].add_label("nowhere", null, Color.RED)
	var board := await zoom_to(20)
	check_apart(board)
	var shown: Array = board.captions.filter(func(each) -> bool: return each.box.has_area())
	var texts := shown.map(func(each) -> String: return each.text)
	check("blast.gd" in texts and "nowhere" in texts and "footstep.gd" in texts, str(texts))
	step(0.7)
	await physics_ticks(3)
	check_eq(board.captions, [], "they fade")
