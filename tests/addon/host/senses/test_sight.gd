extends "res://tests/addon/support/level.gd"
## Eyes and visible bodies. The guard stands at the origin and looks along +X.


class Corpse:
	extends PingSight


func zone(properties: Dictionary) -> PingViewZone:
	var made: PingViewZone = with(PingViewZone.new(), properties)
	made.range *= PIXELS if flat else 1.0
	return made


func put_eyes(parent: Node = null) -> Node:
	var eyes: Node = PingEyes2D.new() if flat else PingEyes3D.new()
	eyes.name = "Eyes"
	eyes.zones = [zone({range = 20.0, falloff = Ping.Falloff.CONSTANT})] as Array[PingViewZone]
	(parent if parent else put_solid("CharacterBody", at(0))).add_child(eyes)
	if not flat:
		eyes.rotation_degrees.y = -90
	eyes.on(Ping, func(_ping, locality): heard.append([eyes, locality.attenuation]))
	return eyes


func put_visible(parent: Node, points := []) -> Node:
	var visible: Node = PingVisible2D.new() if flat else PingVisible3D.new()
	visible.points = points
	return add(visible, {}, parent)


func put_thief(points := []) -> Node:
	var thief := put_solid("CharacterBody", at(8), at(1, 5, 1))
	thief.name = "Thief"
	return put_visible(thief, points)


func test_new_nodes_work_at_once() -> void:
	await in_both(
		func() -> void:
			var eyes: Node = add(PingEyes2D.new() if flat else PingEyes3D.new(), {}, level)
			eyes.on(PingSight, func(_ping, locality): heard.append([eyes, locality.attenuation]))
			var thief: Node = put("Node", Vector2(320, 0) if flat else Vector3(0, 0, -10))
			put_visible(thief)
			check_near(share_of(eyes), 0.5)
			eyes.zones[0].gain = 0.5
			check_near(share_of(eyes), 0.25)
			thief.position *= -1
			check_eq(share_of(eyes), 0.0)
	)


func test_cover_hides_some_points_and_explain_says_which() -> void:
	await in_both(
		func() -> void:
			var eyes := put_eyes()
			var visible := put_thief([at(0, -2), at(0, 1), at(0, 2)])
			put_solid("StaticBody", at(6, -2), at(1, 2, 1)).name = "Crate"
			await physics_ticks()
			check_near(share_of(eyes), 2.0 / 3)
			check_eq(visible.sight.source, visible.get_parent())
			var text := Pings.explain(visible.sight, eyes).text
			check("2 of 3 points" in text and "Point 1: behind " in text and "Crate" in text, text)
			visible.visibility = 0.5
			check_near(Pings.preview(visible.sight)[0][1].attenuation, 1.0 / 3)
			visible.scale.y = 0.1
			check_near(share_of(eyes), 0.5)
			visible.get_parent().hide()
			check_eq(share_of(eyes), 0.0)
	)


func test_markers_follow_bones_and_may_come_and_go() -> void:
	start_level()
	var eyes := put_eyes()
	var visible := put_thief()
	var skeleton: Skeleton3D = add(Skeleton3D.new(), {}, visible.get_parent())
	skeleton.add_bone("head")
	var attachment: BoneAttachment3D = add(BoneAttachment3D.new(), {}, visible)
	attachment.use_external_skeleton = true
	attachment.external_skeleton = attachment.get_path_to(skeleton)
	attachment.bone_idx = 0
	add(Marker3D.new(), {}, visible)
	check_eq(share_of(eyes), 1.0)
	var head: Marker3D = add(Marker3D.new(), {}, attachment)
	skeleton.set_bone_pose_position(0, Vector3(0, 50, 0))
	await physics_ticks(2)
	check_eq(share_of(eyes), 0.5)
	head.free()
	check_eq(share_of(eyes), 1.0)


func test_several_nodes_of_one_actor_are_one_body() -> void:
	await in_both(
		func() -> void:
			var eyes := put_eyes()
			var first := put_thief()
			var second := put_visible(put("Node", at(50), first.get_parent()))
			check_eq(step(), [[eyes, 0.5]])
			check_eq(first.sight, second.sight)
			second.interval = 0.2
			check_eq([step().size(), step().size(), step().size()], [1, 0, 1])
			second.free()
			check_eq(step(), [[eyes, 1.0]])
	)


func test_eyes_see_neither_noises_nor_their_own_body_and_ears_see_nothing() -> void:
	await in_both(
		func() -> void:
			var eyes := put_eyes()
			var own := put_visible(eyes.get_parent(), [at(1)])
			shout_at(at(2))
			check_eq(step(), [])
			check_eq(Pings.explain(own.sight, eyes).reason, "own")
			put_ears(at(1))
			check_eq(step(), [])
	)


func test_a_camera_and_a_statue_directly_in_a_part_of_the_level_are_not_one_body() -> void:
	start_level()
	var camera := put_eyes(level)
	put_thief()
	var statue := put_visible(level)
	statue.position = at(5)
	check_eq(step(), [[camera, 1.0], [camera, 1.0]])
	check_eq(statue.sight.source, statue)
	camera.body = level
	check_eq(step(), [])


func test_a_preset_gives_the_type_and_the_mask() -> void:
	start_level()
	var eyes := put_eyes()
	var visible := put_thief([at(0), at(50)])
	put_solid("StaticBody", at(4), at(1, 9, 9))
	await physics_ticks()
	check_eq(share_of(eyes), 0.0)
	visible.ping = with(Corpse.new(), {wall_mask = 2})
	check_eq(share_of(eyes), 0.5)
	check_eq(Pings.get_live(), [visible.sight])
	check(visible.sight is Corpse)


func test_a_watched_body_is_kept_through_a_load() -> void:
	start_level()
	var eyes := put_eyes()
	var visible := put_thief()
	var thief := visible.get_parent()
	step()
	thief.position = at(21)
	var save := Pings.save_state()
	Pings.reset()
	check_eq([share_of(eyes), Pings.get_live().size()], [0.0, 1])
	check_eq(Pings.load_state(JSON.parse_string(JSON.stringify(save))), [])
	check_eq([share_of(eyes), Pings.get_live()], [1.0, [visible.sight]])


func test_a_body_can_leave_come_back_and_be_copied() -> void:
	var before := baseline()
	start_level()
	var eyes := put_eyes()
	var thief := put_thief([at(0), at(50)]).get_parent()
	step()
	level.remove_child(thief)
	check_eq([step(), Pings.get_live()], [[], []])
	level.add_child(thief)
	level.add_child(thief.duplicate())
	Pings.clear()
	check_eq(step(), [[eyes, 0.5], [eyes, 0.5]])
	level.free()
	level = null
	step()
	check_eq(counts(), before)


func test_zones_are_shared_and_survive_in_a_scene() -> void:
	var one := PingEyes3D.new()
	var other: PingEyes3D = add(PingEyes3D.new(), {name = "Other", zones = one.zones}, one)
	add(PingEyes3D.new(), {name = "Blind", zones = [] as Array[PingViewZone]}, one)
	other.zones[1].angle = 100.0
	var copy: PingEyes3D = saved_scene(one).instantiate()
	check_eq([copy.zones.size(), copy.zones[1].angle, copy.get_node("Blind").zones], [3, 100.0, []])
	check_eq(copy.get_node("Other").zones, copy.zones)
	copy.free()


func test_the_overlay_keeps_zones_and_points_on_their_nodes() -> void:
	await in_both(
		func() -> void:
			var eyes := put_eyes()
			var visible := put_thief([at(0, 1)])
			Pings.show_overlay = true
			eyes.get_parent().position = at(1)
			step()
			var marks: Array = Pings._overlay.nodes.marks.values()
			check_eq(marks.map(func(mark: Node) -> Node: return mark.get_parent()), [eyes, visible])
			check_near(marks[0].global_position, at(1))
			check_near(marks[0].mesh.get_aabb().end.x, at(20).x, 0.1 * at(1).x)
			check_near(marks[1].mesh.get_aabb().get_center().y, at(0, 1).y)
			check_eq(step(), [[eyes, 1.0]])
			Pings.show_overlay = false
			await physics_ticks(2)
			check(not marks.any(is_instance_valid))
	)


func test_bad_zones_and_points_say_what_to_do() -> void:
	var eyes := PingEyes3D.new()
	check_eq(eyes._get_configuration_warnings(), [])
	eyes.zones[1].range = 0.0
	eyes.zones = [eyes.zones[0], eyes.zones[1], null, zone({angle = 30.0})]
	var warnings := "".join(eyes._get_configuration_warnings())
	for text: String in ["Zone 1 sees nothing", "Zone 2 is empty", "Zone 3 never counts"]:
		check(text in warnings, warnings)
		expect_warning(text)
	add_child(eyes)
	step()
	expect_error("gain must be 0 to 1")
	eyes.zones[0].gain = 2.0
	expect_error("each of points must be finite")
	add(PingVisible3D.new(), {points = PackedVector3Array([Vector3.INF])})
