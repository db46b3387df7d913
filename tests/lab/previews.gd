extends Node
## Plays each scene for a while, stops it, exports it, and notes what preview says at many places.
## Its argument is a JSON file, which it replaces with the answers.

# An export's patrols begin after this many.
const SETTLING_TICKS := 3

var _scene: Node
var _bare_source := Node3D.new()


func _ready() -> void:
	var file := OS.get_cmdline_user_args()[0]
	var answers := {}
	add_child(_bare_source)
	for job: Dictionary in JSON.parse_string(FileAccess.get_file_as_string(file)):
		await _play(job)
		await Pings.export_level(job.level, 0.0, _scene)
		answers[job.name] = {eyes = _poses_of_eyes(), probes = {}}
		for key: String in job.probes:
			answers[job.name].probes[key] = _answers_to(job.probes[key])
		_scene.free()
		Pings.reset()
	FileAccess.open(file, FileAccess.WRITE).store_string(JSON.stringify(answers))
	get_tree().quit()


func _play(job: Dictionary) -> void:
	Pings.auto_step = true
	_scene = load("res://scenes/%s/%s.tscn" % [job.name, job.name]).instantiate()
	if job.name == "crowd":
		_scene.get_node("Crowd").rows = job.rows
	add_child(_scene)
	for tick in SETTLING_TICKS + roundi(job.seconds * Engine.physics_ticks_per_second):
		await get_tree().physics_frame
	Pings.auto_step = false
	_scene.propagate_call(&"set_physics_process", [false])
	_scene.propagate_call(&"set_process", [false])


func _poses_of_eyes() -> Dictionary:
	var poses := {}
	for eyes in _scene.find_children("*", "", true, false):
		if eyes is PingEyes3D:
			poses[_path_of(eyes)] = [_numbers(eyes.global_position), _numbers(-eyes.global_basis.z)]
		elif eyes is PingEyes2D:
			var at: Transform2D = eyes.global_transform
			poses[_path_of(eyes)] = [_numbers(at.origin), _numbers(at.x)]
	return poses


## For each place, who gets the ping and how strongly. For every third, who would with no walls.
func _answers_to(probe: Dictionary) -> Dictionary:
	var source: Node = _scene.get_node(probe.source) if probe.source else _bare_source
	var before: Variant = source.global_position
	var answers := {walled = [], open = []}
	for place: Array in probe.places:
		var point := Vector3(place[0], place[1], place[2])
		source.global_position = point if source is Node3D else Vector2(point.x, point.y)
		var ping := _ping_of(probe)
		answers.walled.append(_hearers(ping, source))
		if answers.walled.size() % 3 == 1:
			ping = ping.duplicate()
			ping.occluded = false
			answers.open.append(_hearers(ping, source).keys())
	source.global_position = before
	return answers


func _ping_of(probe: Dictionary) -> Ping:
	if probe.ping == "sight":
		return Pings.get_live(PingSight, _scene.get_node(probe.source))[0]
	var parts: PackedStringArray = probe.ping.rsplit(":", true, 1)
	var is_preset: bool = probe.ping.ends_with(".tres")
	var ping: Ping = (
		load(probe.ping).duplicate()
		if is_preset
		else Pings.get_python_type(parts[0], parts[1]).new()
	)
	for field: String in probe.changes:
		ping.set(field, probe.changes[field])
	return ping


func _hearers(ping: Ping, source: Node) -> Dictionary:
	var hearers := {}
	for pair: Array in Pings.preview(ping, source):
		hearers[_path_of(pair[0])] = pair[1].attenuation
	return hearers


func _path_of(node: Node) -> String:
	return str(_scene.get_path_to(node))


static func _numbers(vector: Variant) -> Array:
	return [vector.x, vector.y, vector.z if vector is Vector3 else 0.0]
