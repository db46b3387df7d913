extends "res://scenes/topdown/topdown_autoplay.gd"
## Prints what came of small situations in the top-down demo as JSON, or with --autoplay watches it.
## Places are in cells.

const LEVEL := preload("res://scenes/topdown/topdown.tscn")

var _level: Node2D
var _facts := {}
var _seen: Dictionary


func _ready() -> void:
	var listener := PingGlobalListener.new()
	add_child(listener)
	listener.on(StoryPing, _on_story)
	if "--autoplay" in OS.get_cmdline_user_args():
		_start("autoplay")
		return
	for situation in [_patrols, _no_paths, _generator, _no_water, _doors, _caught]:
		await situation.call()
	get_tree().quit()


func _exit_tree() -> void:
	print(JSON.stringify(_facts))


func _patrols() -> void:
	_start("patrols")
	await wait(5.0)
	_seen.seconds = []
	for sentry: Sentry in get_tree().get_nodes_in_group(&"sentries"):
		if sentry.patrol:
			var along := sentry.patrol.curve.get_closest_offset(sentry.global_position)
			_seen.seconds.append(along / sentry.speed)


func _no_paths() -> void:
	_start("no paths", Vector2(2, 16.5))
	_level.get_node("Walls/Paths").free()
	await go(2, 12, true)


func _generator() -> void:
	for is_on: bool in [true, false]:
		_start("generator %s" % is_on, Vector2(2, 7))
		_level.get_node("Generator/Noise").enabled = is_on
		await go(8, 7, true)
		var step: Ping = thief.get_node("RunStep").emit()
		await wait(0.1)
		_seen.why = Pings.explain(step, _level.get_node("Sentries/Mechanic/Ears")).text


func _no_water() -> void:
	_start("no water", Vector2(17, 7))
	_level.get_node("Ground").collision_enabled = false
	await _lay_trail([Vector2(20, 3), Vector2(27, 3)], false)


func _doors() -> void:
	for shuts: bool in [true, false]:
		_start("door %s" % shuts, Vector2(17, 8))
		await _lay_trail([Vector2(12.4, 8)], shuts)


func _caught() -> void:
	_start("caught", Vector2(34.5, 7.5))
	await wait(5.0)
	_seen.thief = _cells(thief.position)
	_seen.stages = get_tree().get_nodes_in_group(&"sentries").map(
		func(sentry: Sentry) -> StringName: return sentry.mind.stage
	)


# The dog is blind, and sets off once it is laid.
func _lay_trail(places: Array, shuts: bool) -> void:
	var dog: Sentry = _level.get_node("Sentries/Dog")
	dog.get_node("Eyes").free()
	dog.get_node("Ears").enabled = false
	dog.set_physics_process(false)
	for place: Vector2 in places:
		await go(place.x, place.y)
	if shuts:
		await tap(&"use")
	await wait(0.3)
	dog.get_node("Ears").enabled = true
	dog.set_physics_process(true)
	await wait(3.0 if places.size() == 1 else 6.0)
	_seen.led_to = _cells(dog.mind.strongest.position_2d)


func _start(title: String, place := Vector2.ZERO) -> void:
	if _level:
		_level.free()
		Pings.clear()
	_level = LEVEL.instantiate()
	thief = _level.get_node("Thief")
	walls = _level.get_node("Walls")
	if place:
		thief.position = place * 32.0
	add_child(_level)
	_is_playing = true
	_seen = {story = [], seen_by = {}, searches = {}, dog = {}}
	_facts[title] = _seen
	for sentry: Sentry in get_tree().get_nodes_in_group(&"sentries"):
		sentry.get_node("Eyes/View").hide()  # It takes most of the time.
		sentry.get_node("Eyes").on(PingSight, _on_sight.bind(sentry))
		sentry.searched_on.connect(_on_searched_on.bind(sentry))


func _on_story(ping: StoryPing, _locality: PingLocality) -> void:
	_seen.story.append(ping.text)
	_seen.dog[ping.text] = _cells(_level.get_node("Sentries/Dog").position)
	if "catches" in ping.text or "gets away" in ping.text:
		begin()


func _on_sight(_sight: PingSight, _locality: PingLocality, sentry: Sentry) -> void:
	_seen.seen_by[sentry.name] = true


func _on_searched_on(place: Vector2, sentry: Sentry) -> void:
	var search := {from = _cells(sentry.position), to = _cells(place)}
	_seen.searches.get_or_add(sentry.name, []).append(search)


func _cells(place: Vector2) -> Array:
	return [place.x / 32.0, place.y / 32.0]
