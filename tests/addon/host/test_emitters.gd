extends "../support/stage.gd"
## Presets, and the nodes that emit them.

signal hit(damage: int, by: Node)

const NotATool := preload("../support/not_a_tool.gd")


class Crier:
	extends Node3D

	func _ready() -> void:
		Pings.emit(Blast.new(), self)


class Walker:
	extends Node3D

	var ears: Node3D

	func _physics_process(_delta: float) -> void:
		ears.position = Vector3.ZERO
		Pings.emit(Blast.new())


class NeedsArguments:
	extends Ping

	func _init(_amount: int) -> void:
		pass


func test_a_saved_preset_is_emitted_as_a_deep_copy() -> void:
	var original = with(Footstep.new(), {radius = 1.0, surface = &"mud", notes = {path = [1]}})
	original.tags.append("wet")
	original.samples.append(3)
	var preset := reloaded(original, "tres")
	preset.not_exported = 7
	var copy := Pings.emit_at(preset, FAR)
	check(copy != preset and copy.is_live and not preset.is_live)
	check_eq([copy.radius, copy.surface, copy.not_exported], [1.0, "mud", 7])
	copy.tags.append("loud")
	copy.notes.path.append(2)
	copy.samples.append(4)
	check_eq([copy.tags, copy.notes.path, copy.samples], [["wet", "loud"], [1, 2], [3, 4]])
	check_eq([preset.tags, preset.notes.path, preset.samples], [["wet"], [1], [3]])
	check_eq(preset.position, Vector3.ZERO)
	check(Pings.emit(preset) != null, "a preset can be live many times over")


func test_a_copy_has_its_base_types_variables() -> void:
	var preset := reloaded(with(Stomp.new(), {surface = &"ice", priority = 3}), "tres")
	var copy := Pings.broadcast(preset)
	check_eq([copy.get_script(), copy.surface, copy.priority], [Stomp, "ice", 3])


func test_a_preset_keeps_a_value_that_undoes_its_types_default() -> void:
	var declared := Ping.new().radius
	var preset := reloaded(with(Blast.new(), {radius = declared}), "tres")
	check_eq([preset.radius, Pings.emit(preset).radius], [declared, declared])
	check_eq(reloaded(Blast.new(), "tres").radius, Blast.new().radius)


func test_a_local_to_scene_preset_is_copied_too() -> void:
	var preset = with(Blast.new(), {resource_local_to_scene = true})
	var emitter = add(saved_scene(with(PingEmitter3D.new(), {ping = preset})).instantiate())
	check(Pings.emit(emitter.ping) != emitter.ping)
	check(not emitter.ping.is_live)


func test_a_preset_of_a_type_that_is_no_tool_gets_one_warning() -> void:
	var emitter = add(PingEmitter3D.new(), {ping = NotATool.new()})
	expect_warning("not_a_tool.gd has an _init but is not a @tool script")
	emitter.emit()
	emitter.emit()


func test_a_preset_whose_init_needs_arguments_gets_a_clear_error() -> void:
	var emitter = add(PingEmitter3D.new(), {ping = NeedsArguments.new(1)})
	expect_error("needs arguments, so it can't be copied")
	check_eq(emitter.emit(), null)


func test_an_emitter_emits_a_copy_from_where_it_stands() -> void:
	add_ears("guard", FAR)
	var emitter = add(PingEmitter3D.new(), {ping = Blast.new()}, add_spot(FAR))
	check_eq(step(), [], "nothing on ready unless asked")
	var first: Ping = emitter.emit()
	check(first != emitter.ping and first != emitter.emit())
	check_eq([first.position, first.source], [FAR, emitter])
	check_eq(step(), ["guard", "guard"])


func test_an_emitter_can_speak_for_another_node() -> void:
	var guard := add_spot()
	var muzzle = add(PingEmitter3D.new(), {ping = Blast.new(), source = guard, position = FAR})
	var shot: Ping = muzzle.emit()
	var threaded_shot: Ping = on_a_thread(muzzle.emit)
	step()
	check_eq([shot.position, shot.source], [FAR, guard])
	check_eq([threaded_shot.position, threaded_shot.source], [FAR, guard])
	guard.free()
	check_eq(muzzle.emit().source, muzzle)


func test_emit_on_ready_waits_until_the_emitter_is_placed() -> void:
	add_ears("origin")
	add_ears("target", FAR)
	var scene := saved_scene(with(PingEmitter3D.new(), {ping = Blast.new(), emit_on_ready = true}))
	var emitter = add(scene.instantiate())
	emitter.position = FAR
	check_eq(step(), ["target"])
	emitter.reparent(add_spot())
	check_eq(step(), [], "only once")


func test_an_emitter_freed_before_its_first_step_emits_nothing() -> void:
	add_hud("hud")
	add(PingEmitter3D.new(), {ping = Blast.new(), emit_on_ready = true}).free()
	check_eq(step(), [])


func test_any_signal_can_drive_an_emitter() -> void:
	add_ears("guard")
	var timer = add(Timer.new())
	var emitter = add(PingEmitter3D.new(), {ping = Blast.new()})
	hit.connect(emitter.emit)
	timer.timeout.connect(emitter.emit)
	hit.emit(3, self)
	timer.timeout.emit()
	check_eq(step(), ["guard", "guard"])


func test_an_emitter_with_no_preset_says_so() -> void:
	for type in [PingEmitter3D, PingEmitter2D, PingGlobalEmitter]:
		var emitter = add(type.new(), {name = "Bell"})
		expect_error("Bell has no ping to emit")
		check_eq(emitter.emit(), null)
		emitter.free()


func test_a_2d_emitter_is_heard_in_2d() -> void:
	add_ears("3d", Vector3(100, 0, 0))
	add(PingListener2D.new(), {position = Vector2(100, 0)}).on(Blast, note("2d"))
	var emitter = add(PingEmitter2D.new(), {ping = Blast.new(), emit_on_ready = true})
	emitter.position = Vector2(100, 0)
	check_eq(step(), ["2d"])
	emitter.source = self
	check_eq(emitter.emit().position_2d, Vector2(100, 0))
	check_eq(step(), ["2d"])


func test_a_ping_from_ready_reaches_a_sibling_that_is_ready_later() -> void:
	var level := Node3D.new()
	level.add_child(Crier.new())
	add_responder("guard", add(PingListener3D.new(), {}, level))
	add_child(level)
	check_eq(step(), ["guard"])


func test_the_step_comes_after_every_nodes_physics_tick() -> void:
	var ears := add_ears("guard", FAR)
	add(Walker.new(), {ears = ears, process_physics_priority = 1_000_000})
	Pings.auto_step = true
	await physics_ticks(1)
	check_eq(heard, ["guard"])


func test_an_unwired_dispatcher_broadcasts_through_the_hub() -> void:
	add_hud("hud")
	add_ears("guard", FAR)
	var dispatcher = add(PingGlobalEmitter.new(), {ping = Blast.new(), emit_on_ready = true})
	check_eq(step(), ["guard", "hud"])
	check_eq(dispatcher.dispatch(Footstep.new()).source, dispatcher)
	check_eq(heard, [])
	check_eq(step(), ["guard", "hud"])


func test_a_wired_dispatcher_from_a_scene_bypasses_the_hub() -> void:
	add_hud("bystander")
	var menu := Node.new()
	var dispatcher = add(PingGlobalEmitter.new(), {name = "Out", ping = Blast.new()}, menu)
	for label in ["B", "A"]:
		dispatcher.receivers.push_front(add(PingGlobalListener.new(), {name = label}, menu))
	menu = add(saved_scene(menu).instantiate())
	for label in ["A", "B"]:
		menu.get_node(label).on(Blast, note(label))
	get_tree().paused = true
	menu.get_node("Out").emit()
	check_eq(take_heard(), ["A", "B"])
	get_tree().paused = false
	check_eq(step(), [])


func test_a_wired_dispatch_skips_the_freed_and_stops_at_a_consumer() -> void:
	var dispatcher = add(PingGlobalEmitter.new(), {ping = Blast.new()})
	var huds := [add_hud("freed"), add_hud("eats", Ping.Response.CONSUME), add_hud("late")]
	dispatcher.receivers.assign(huds)
	huds[0].free()
	dispatcher.emit()
	check_eq(heard, ["eats"])


func test_a_wired_dispatch_is_one_ping_with_one_log_and_one_end() -> void:
	var dispatcher = add(PingGlobalEmitter.new())
	dispatcher.receivers.assign(["a", "b"].map(add_hud.bind(Ping.Response.ACKNOWLEDGE)))
	var ping := Blast.new()
	ping.ended.connect(func(): heard.append("ended"))
	dispatcher.dispatch(ping)
	check_eq(heard, ["a", "b", "ended"])
	check_eq(ping.acknowledgements.size(), 2)
