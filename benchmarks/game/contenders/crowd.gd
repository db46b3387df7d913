extends "pings.gd"
## The crowd demo's guards, round an observer of the option [code]radius[/code].

const GuardScene := preload("res://scenes/crowd/guard.tscn")


func make_listener(_index: int) -> Node3D:
	return GuardScene.instantiate()


func after_listeners() -> void:
	var observer := PingObserver3D.new()
	observer.radius = options.radius
	for node in nodes:
		observer.position += node.position / nodes.size()
	add_child(observer)


# They hear nothing, so the check is that the right ones are awake and walk.
func take_tally() -> Array:
	var centre: Vector3 = get_child(-1).position
	for index in range(0, nodes.size(), 37):
		var post := _listener_frames[0][index]
		var margin: float = post.distance_to(centre) - options.radius
		if absf(margin) > 2.0 and (nodes[index].position != post) != (margin < 0.0):
			return [-1, 0, 0.0]
	return [0, 0, 0.0]
