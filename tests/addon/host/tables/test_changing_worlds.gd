extends "../../support/camp.gd"
## Everything in a viewport goes along when that gets another world.

const CHANGES_3D := [&"own_world_3d", &"world_3d"]


func test_followers_and_emitters_go_along_in_3d() -> void:
	add_ears("outside")
	for property in CHANGES_3D:
		var view: SubViewport = add(SubViewport.new())
		var inner: SubViewport = add(SubViewport.new(), {}, view)
		var source := add_spot(Vector3.ZERO, add_spot(Vector3.ZERO, inner))
		var emitter: PingEmitter3D = add(PingEmitter3D.new(), {ping = Blast.new()}, view)
		add_ears("inside", Vector3(1, 0, 0), view).is_static = true
		var follower := Pings.emit(with(endless(), {follows_source = true}), source)
		check_eq(step(), ["outside", "inside"])
		view.set(property, true if property == &"own_world_3d" else World3D.new())
		check_eq(step(), ["inside"])
		emitter.emit()
		check_eq(step(), ["inside", "inside"])
		var world := view.find_world_3d()  # Godot logs an error if this is freed by the change.
		view.set(property, false if property == &"own_world_3d" else null)
		check_eq(step(), ["outside", "inside"])
		check(view.find_world_3d() != world)
		follower.cancel()
		view.free()


func test_a_follower_goes_along_in_2d() -> void:
	var view: SubViewport = add(SubViewport.new())
	add(PingListener2D.new()).on(Ping, note("outside"))
	add(PingListener2D.new(), {position = Vector2(1, 0)}, view).on(Ping, note("inside"))
	Pings.emit(with(endless(), {follows_source = true}), add(Node2D.new(), {}, view))
	check_eq(step(), ["inside"])
	view.world_2d = get_viewport().world_2d
	check_eq(step(), ["outside", "inside"])


func test_observers_and_activators_go_along() -> void:
	var kinds := [
		[PingObserver3D, PingActivator3D, Node3D, &"world_3d", World3D],
		[PingObserver2D, PingActivator2D, Node2D, &"world_2d", World2D],
	]
	for kind in kinds:
		var view: SubViewport = add(SubViewport.new(), {world_2d = get_viewport().world_2d})
		add(kind[0].new(), {}, view)
		var activators := [
			add(kind[1].new(), {}, add(kind[2].new())),
			add(kind[1].new(), {}, add(kind[2].new(), {}, view)),
			add(kind[1].new(), {is_static = true}, add(kind[2].new(), {}, view)),
		]
		step()
		check_eq(activators.map(func(each): return each.active), [true, true, true])
		view.set(kind[3], kind[4].new())
		step()
		check_eq(activators.map(func(each): return each.active), [false, true, true])
