extends Autoplay
## Has a demo's thief walk a route of the lab by the movement keys, and prints what came of it.
##
## Its argument is a JSON file with the scene, the thief's path, the action to hold, his speed, the
## route's times and places, and the times at which to press "use".

var _plan: Dictionary
var _thief: Node
var _seen := {story = [], awareness = 0.0, stages = [], off_route = 0.0}


func _ready() -> void:
	_plan = JSON.parse_string(FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0]))
	var listener := PingGlobalListener.new()
	add_child(listener)
	listener.on(StoryPing, func(ping: StoryPing, _locality): _seen.story.append(ping.text))
	var demo: Node = load(_plan.scene).instantiate()
	add_child(demo)
	_thief = demo.get_node(_plan.thief)
	for view in demo.find_children("View"):
		view.hide()  # It takes most of the time.
	await play()
	print(JSON.stringify(_seen))
	get_tree().quit()


func play() -> void:
	var minds := find_children("*", "PingMind", true, false)
	for mind: PingMind in minds:
		mind.stage_changed.connect(func(_trace, _before, after): _seen.stages.append(after))
	if _plan.hold:
		Input.action_press(_plan.hold)
	var tick := 1.0 / Engine.physics_ticks_per_second
	var time := 0.0
	while time < _plan.times[-1]:
		await get_tree().physics_frame
		if "gets away" in str(_seen.story):
			break
		if time > 1.0:  # By then he has got from his start to the nearest place.
			_seen.off_route = maxf(_seen.off_route, _place().distance_to(_place_at(time)))
		time += tick
		var keys: Vector2 = ((_place_at(time) - _place()) / (_plan.speed * tick)).limit_length()
		steer(_past_the_dead_zone(keys))
		if _plan.uses and time >= _plan.uses[0]:
			_plan.uses.pop_front()
			tap(&"use")
		for mind: PingMind in minds:
			_seen.awareness = maxf(_seen.awareness, mind.awareness)
	steer(Vector2.ZERO)
	await wait(0.4)


func _place() -> Vector2:
	return _thief.position if _thief is Node2D else Vector2(_thief.position.x, _thief.position.z)


func _place_at(time: float) -> Vector2:
	var next := clampi(_plan.times.bsearch(time), 1, _plan.times.size() - 1)
	var share := minf(inverse_lerp(_plan.times[next - 1], _plan.times[next], time), 1.0)
	var from: Array = _plan.places[next - 1]
	var to: Array = _plan.places[next]
	return Vector2(from[0], from[1]).lerp(Vector2(to[0], to[1]), share)


func _past_the_dead_zone(keys: Vector2) -> Vector2:
	if keys.length() < 0.01:
		return Vector2.ZERO
	return keys.normalized() * lerpf(InputMap.action_get_deadzone(&"left"), 1.0, keys.length())
