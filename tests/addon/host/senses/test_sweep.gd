extends "res://tests/addon/support/level.gd"
## The native library answers plain rays as the survey would. test_walls.py runs this on Jolt too.

const TIMEOUT := 120
# From a face: inside, on it, just off it, and near it.
const GAPS: Array[float] = [-0.02, -0.006, 0.0, 0.001, 0.004, 0.008, 0.015, 0.03, 0.05]

var _random := RandomNumberGenerator.new()
# Each is a middle and a size.
var _boxes: Array[Array] = []


func test_rays_near_all_kinds_of_wall_get_the_surveys_answers() -> void:
	await in_both(
		func() -> void:
			_random.seed = 1
			_boxes.clear()
			var prop: Node = put("Node", at(0))
			var bodies := _put_walls(prop)
			var sources: Array[Node] = []
			for index in 70:
				var parent: Node = [level, prop, bodies[index % bodies.size()]][index % 3]
				put_ears(_place(), parent)
				if index < 15:
					sources.append(put("Marker", _place(), parent))
			await physics_ticks(2)
			for source in sources:
				check_eq(_shares(source, true), _shares(source, false), str(source.global_position))
	)


func test_rays_to_those_who_stand_on_a_floor_get_the_surveys_answers() -> void:
	await in_both(
		func() -> void:
			var up := -1 if flat else 1
			put_map(cells_in(Rect2i(0, 0 if flat else -1, 6, 1)))
			var slab := put_solid("StaticBody", at(8, -0.5 * up), at(4, 1, 4))
			muffle(put_solid("StaticBody", at(12, -0.004 * up), at(4, 0.008, 4)), 0.9)
			for x: float in [2, 7, 11]:
				muffle(put_solid("StaticBody", at(x, up), at(0.2, 2, 4)), 0.5)
			var sources: Array[Node] = []
			for index in 28:
				var height: float = [0, 0.001, -0.008, 0, 0.005, 1.6, -2][index % 7] * up
				var place: Variant = at(0.25 + index * 0.5, height, 0.1)
				var guard: Node = put("CharacterBody", place, slab if index % 2 else level)
				put_ears(place, add_box(guard, at(0.3, 1.8, 0.3), at(0, 0.9 * up)))
				sources.append(guard)
			await physics_ticks(3)
			for source in sources:
				check_eq(_shares(source, true), _shares(source, false), str(source.global_position))
	)


func test_a_listener_on_a_floor_and_on_a_sheet_is_in_front_of_the_sheet() -> void:
	start_level()
	put_solid("StaticBody", at(0, -0.5), at(20, 1, 20))
	muffle(put_mesh(with(QuadMesh.new(), {size = Vector2(8, 8)}), at(0)), 0.5)
	await physics_ticks(2)
	for behind: Vector3 in [at(0, 0, -5), at(3, 1.6, -0.03)]:
		check_between(behind, at(0, 0, -0.006), 0.5)


func test_a_ray_along_a_wall_passes_the_side_of_a_doorway() -> void:
	await in_both(
		func() -> void:
			for y in [0, 4]:
				put_solid("StaticBody", at(-0.5, y), at(1, 3, 4))
			await physics_ticks(2)
			for depth: float in [0, 0.006]:
				check_between(at(0, 1.4), at(-depth, 3), 1)
	)


func test_a_crowd_hides_no_wall_from_later_rays() -> void:
	await in_both(
		func() -> void:
			muffle(put_solid("StaticBody", at(50.5), at(0.1, 4, 4)), 0.5)
			var crowd: Array[Node] = []
			for x in range(1, 101):
				crowd.append(put_solid("CharacterBody", at(x), at(0.5, 1, 1)))
				put_ears(at(x), crowd[-1])
			await physics_ticks(2)
			for expected: float in [50 + 50 * 0.5, 20 + 30 * 0.5 + 50 * 0.25]:
				shout_at(at(0))
				check_eq(step().reduce(func(sum, each): return sum + each[1], 0.0), expected)
				if crowd[19].get_child_count() == 2:
					muffle(crowd[19], 0.5)
	)


func test_boxes_that_are_turned_and_scaled_stop_the_rays_that_the_survey_says() -> void:
	await in_both(
		func() -> void:
			_random.seed = 2
			var anywhere := func() -> Variant:
				return at(_random.randf() * 12, _random.randf() * 12, _random.randf() * 2)
			for index in 20:
				var body := add_box(put("StaticBody", anywhere.call()), at(1, 0.3, 1), at(0.4, 0.2))
				body.rotation = _random.randf() * 3 if flat else Vector3(index, _random.randf(), 1)
				body.scale *= 1 + index % 2
			for _index in 80:  # Enough rays for the library to keep the boxes.
				put_ears(anywhere.call())
			await physics_ticks(2)
			var reached := 0
			for _index in 6:
				var source: Node = put("Marker", anywhere.call())
				var shares := _shares(source, true)
				reached += shares.size()
				check_eq(shares, _shares(source, false))
			check(reached in range(48, 432), "%d of 480 got it" % reached)
	)


func _put_walls(prop: Node) -> Array[Node]:
	var bodies: Array[Node] = []
	for index in 12:
		var middle := Vector3(index % 4 * 3, index >> 2, 0) * Vector3(1, 3, 1)
		var size := Vector3([0.008, 0.3, 1.5][index % 3], 2, 2)
		var kind := "CharacterBody" if index == 5 else "StaticBody"
		var parent := prop if index % 2 else level
		var body := put_solid(kind, at(middle.x, middle.y), at(size.x, size.y, size.z), parent)
		bodies.append(body if index % 5 == 0 else muffle(body, 0.5))
		_boxes.append([middle, size])
	return bodies


func _place() -> Variant:
	var box := _boxes[_random.randi() % _boxes.size()]
	var gap: float = GAPS[_random.randi() % GAPS.size()] * (50.0 / PIXELS if flat else 1.0)
	var side: float = [-1, 1][_random.randi() % 2]
	var place: Vector3 = box[0] + Vector3(side * (box[1].x / 2 + gap), 0, 0)
	return at(place.x, place.y + _random.randf_range(-0.8, 0.8), _random.randf_range(-0.8, 0.8))


func _shares(source: Node, may_be_native: bool) -> Array:
	var rays: RefCounted = Pings._host.senses.rays
	var sweep: RefCounted = (rays._sweeps_2d if flat else rays._sweeps_3d).get(0)
	var was_native: bool = sweep and sweep._is_native
	if not may_be_native:
		sweep._is_native = false
	Pings.emit(shout(), source)
	var shares := step()
	if not may_be_native:
		sweep._is_native = was_native
	return shares
