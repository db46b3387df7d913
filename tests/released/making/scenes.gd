@tool
extends EditorPlugin
## Saves a scene and presets with every class and stored property, into the folder that it is given.
##
## Only the editor writes uids. values.json notes each value as it was assigned.

const Bell := preload("../game/keep_bell.gd")
const KeepPing := preload("../game/keep_ping.gd")
const LevelRoot := preload("../game/level_root.gd")
const StoredValue := preload("../stored_value.gd")

## For each stored property, a value that is no class's default.
const VALUES := {
	about = Bell,
	ai_mode = 1,
	ancestors_only = true,
	angle = 45.0,
	at = 0.5,
	awareness = 0.75,
	by_chance = true,
	cap = 0.875,
	categories = [&"talk", &"song"],
	category = &"talk",
	client_bytes = 512,
	client_radius = 7.5,
	client_rate = 30,
	cone_angle = 75.0,
	corner_loss = 0.125,
	decay = 0.125,
	default_response = 2,
	delay = 0.25,
	duration = INF,
	emit_on_ready = true,
	enabled = false,
	falloff = 2,
	file = "res://tests/released/game/hound.py",
	follows_source = true,
	friends_only = true,
	from_clients = true,
	gain = 1.5,
	goes_round = false,
	group = &"squad",
	height = 30.0,
	hold = 2.5,
	ignore_own = true,
	ignores_ai = 5,
	interval = 0.75,
	is_static = true,
	last_position = Vector3(1, 2, 3),
	lasts = 12.0,
	layers = 6,
	level = 0.375,
	margin = 0.25,
	mask = 3,
	max_range = 12.5,
	merges = true,
	min_attenuation = 0.375,
	name = &"wary",
	near_only = true,
	occluded = true,
	open_loss = 0.25,
	openness = 0.5,
	ping_types = [Bell, KeepPing],
	pre_physics = 2,
	priority = -4,
	properties = {"temper": 2.5},
	python_class = "Hound",
	radius = 6.5,
	range = 7.5,
	rate = 0.5,
	relations = 6,
	reliable = false,
	replicated = false,
	report_occluded = true,
	report_radius = INF,
	same_place = 3.5,
	scent_transmission = 0.125,
	search_radius = 16.0,
	search_speed = 2.5,
	sensed_time = 1.5,
	sensitivity = 1.75,
	shields = true,
	shut_loss = 0.875,
	sight_transmission = 0.75,
	slot_0 = 2,
	slot_1 = 3,
	slot_2 = 4,
	slot_3 = 5,
	span = 8.0,
	switches_parent = false,
	target = 2,
	team = &"keep",
	threaded = true,
	threshold = 0.625,
	through_portals = true,
	told_by = KeepPing,
	told_time = 2.5,
	transmission = 0.25,
	type = Bell,
	velocity = Vector3(4, 5, 6),
	visibility = 0.625,
	wakes_for = 3.0,
	wall_mask = 12,
}
## Godot's own defaults, which a listener has to store by other means.
const PHYSICS := {collision_layer = 1, collision_mask = 1, monitoring = true, monitorable = true}
## What Ping and KeepBell declare, and KeepBell's _init changes.
const SET_BACK := {radius = 1.0, follows_source = false, mood = 0}
## What a PingSight and a PingScent change of a Ping's defaults, set back likewise.
const SET_BACK_SENSED := {follows_source = false, occluded = false}

var _folder := OS.get_cmdline_user_args()[0]
var _root := Node.new()
var _values := {}


func _ready() -> void:
	await get_tree().process_frame
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	_root.name = "Level"
	_root.set_script(LevelRoot)
	_add_every_node()
	_add_a_tower()
	_add_a_sentry()
	var scene := PackedScene.new()
	scene.pack(_root)
	ResourceSaver.save(scene, _folder + "/level.tscn")
	_root.free()
	EditorInterface.open_scene_from_path(_folder + "/level.tscn")
	await get_tree().process_frame
	EditorInterface.save_scene_as(_folder + "/level.tscn", false)
	var file := FileAccess.open(_folder + "/values.json", FileAccess.WRITE)
	file.store_line(JSON.stringify(_values, " "))
	file.close()
	get_tree().quit()


func _add_every_node() -> void:
	var body := _add(StaticBody3D.new(), "Body", _root)
	var ears := _add(PingListener3D.new(), "Ears", body)
	var nodes: Array[Node] = []
	for global in ProjectSettings.get_global_class_list():
		if global.path.begins_with("res://addons/pings/nodes/"):
			var made: Object = load(global.path).new()
			if made is Node:
				nodes.append(_add(made, global["class"], _parent_for(made, body, ears)))
	var links := {
		body = body,
		source = body,
		nodes = [ears],
		receivers = [ears.get_node("PingGlobalListener")],
		ping = _preset("every_field.tres", Ping.new(), VALUES),
		replications = [_preset("replication.tres", PingReplication.new(), VALUES)],
		listeners = [ears],
		settings = _mind_settings(),
		zones = [_preset("zone.tres", PingViewZone.new(), VALUES.merged({gain = 0.5}, true))],
	}
	var sight := _preset("sight.tres", PingSight.new(), VALUES, SET_BACK_SENSED)
	_preset("scent.tres", PingScent.new(), VALUES, SET_BACK_SENSED.merged({duration = 0.0}))
	_preset("sound.tres", PingSound.new(), VALUES, {occluded = false})
	_preset("report.tres", PingReport.new(), VALUES)
	for node in nodes:
		var is_2d := node is Node2D
		var values := VALUES.merged(links).merged(
			{size = Vector2(10, 20) if is_2d else Vector3(1, 2, 3)}
		)
		if "points" in node:
			values.ping = sight
			values.points = PackedVector3Array([Vector3.UP, Vector3.ONE])
			if is_2d:
				values.points = PackedVector2Array([Vector2.UP, Vector2.ONE])
		if "room_a" in node:
			values.room_a = ears.get_node("PingRoom2D" if is_2d else "PingRoom3D")
			values.room_b = _add(values.room_a.get_script().new(), "Room", node)
		_fill(_root.get_path_to(node), node, values)
		if node is Area2D or node is Area3D:
			_assign(_root.get_path_to(node), node, PHYSICS)


func _parent_for(node: Node, body: Node, ears: Node) -> Node:
	if node is PingLight3D:
		return _add(OmniLight3D.new(), "Lamp3D", _root)
	if node is PingLight2D:
		return _add(DirectionalLight2D.new(), "Lamp2D", _root)
	return body if node is PingWall else ears


# A sense has a rate or a gain, so it takes two.
func _mind_settings() -> Resource:
	var by_rate := _preset("sense_by_rate.tres", PingSense.new(), VALUES.merged({gain = 0.0}, true))
	var own := {type = KeepPing, gain = 0.25, relations = 1}
	var parts := {
		senses = [by_rate, _preset("sense_by_gain.tres", PingSense.new(), own)],
		stages = [_preset("stage.tres", PingStage.new(), VALUES)],
	}
	return _preset("mind.tres", PingMindSettings.new(), VALUES.merged(parts))


# As most games have one: with the zones that new eyes come with, and a ready mind.
func _add_a_sentry() -> void:
	var sentry := _add(Node3D.new(), "Sentry", _root)
	sentry.position.y = -100
	var eyes := _add(PingEyes3D.new(), "Eyes", sentry)
	_assign("Sentry/Eyes", eyes, {zones = eyes.zones})
	var settings := load("res://addons/pings/minds/guard.tres")
	_assign("Sentry/Mind", _add(PingMind.new(), "Mind", sentry), {settings = settings})


# Far from the rest, a part that works with no code.
func _add_a_tower() -> void:
	var tower := _add(Node3D.new(), "Tower", _root)
	tower.position.y = 100
	var chime := Bell.new()
	_assign("Tower/Chime:ping", chime, SET_BACK.merged({label = "chime"}))
	var toll := _preset("set_back.tres", Bell.new(), {}, SET_BACK.merged({label = "toll"}))
	_assign("Tower/Chime", _add(PingEmitter3D.new(), "Chime", tower), {ping = chime})
	_assign("Tower/Toll", _add(PingEmitter3D.new(), "Toll", tower), {ping = toll})
	var rope := _add(Timer.new(), "Rope", tower)
	rope.connect(&"timeout", Callable(tower.get_node("Toll"), &"emit"), CONNECT_PERSIST)
	var monk := _add(Node3D.new(), "Monk", tower)
	monk.position.x = 2.5
	var ears := _add(PingListener3D.new(), "Ears", monk)
	var sphere := SphereShape3D.new()
	sphere.radius = 2
	_add(CollisionShape3D.new(), "Shape", ears).shape = sphere
	_add(PingActivator3D.new(), "Activator", monk)
	var hearing := {ping_types = [Bell], wakes_for = 0.5}
	_assign("Tower/Monk/Ears/Hearing", _add(PingResponder.new(), "Hearing", ears), hearing)
	_assign("Tower/Monk/Ears/Memory", _add(PingMemory.new(), "Memory", ears), {span = 0.5})


func _add(node: Node, label: String, parent: Node) -> Node:
	node.name = label
	parent.add_child(node)
	node.owner = _root
	for about in node.get_script().get_script_signal_list() if node.get_script() else []:
		var note := Callable(_root, &"note").bind("%s %s" % [label, about.name])
		node.connect(about.name, note, CONNECT_PERSIST)
	return node


func _preset(file: String, preset: Resource, for_all: Dictionary, own := {}) -> Resource:
	_fill(file, preset, for_all)
	_assign(file, preset, own)
	ResourceSaver.save(preset, _folder.path_join(file))
	preset.take_over_path(_folder.path_join(file))
	EditorInterface.get_resource_filesystem().update_file(preset.resource_path)
	return preset


func _fill(place: String, object: Object, values: Dictionary) -> void:
	for about in object.get_script().get_script_property_list():
		if about.usage & PROPERTY_USAGE_STORAGE and values.has(about.name):
			_assign(place, object, {about.name: values[about.name]})


func _assign(place: String, object: Object, values: Dictionary) -> void:
	var noted: Dictionary = _values.get_or_add(place, {})
	noted["class"] = object.get_script().get_global_name()
	for property: String in values:
		var value: Variant = values[property]
		if value is Array or value is Dictionary:
			value = object.get(property).duplicate()
			value.assign(values[property])
		object.set(property, value)
		noted[property] = StoredValue.text(value, _root)
