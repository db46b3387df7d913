extends Node
## A game in Godot that has every kind of state, like keep.py. Each step is a quarter of a second.
##
## It prints its story. With no argument it plays the opening and the ending; given a save, it loads
## that and plays the ending.

const KeepParcel := preload("keep_parcel.gd")
const KeepPing := preload("keep_ping.gd")
const Response := Ping.Response

const HOUND := "res://tests/released/game/hound.py"

var _player: Node3D
var _memories: Array[PingMemory] = []
var _sleepers: Array[PingActivator3D] = []
var _bark: Script


class Whisper:
	extends KeepPing


func _ready() -> void:
	await build()
	var arguments := OS.get_cmdline_user_args()
	if arguments:
		var save: Variant = JSON.parse_string(FileAccess.get_file_as_string(arguments[0]))
		print("missing ", Pings.load_state(save))
	else:
		opening()
	ending()
	get_tree().quit()


func build() -> void:
	name = "Keep"
	Pings.auto_step = false
	Pings.set_budget(1, &"talk")
	Pings.set_budget(1, &"song")
	Pings.set_ray_budget(1)
	_player = _add(Node3D.new(), "Player")
	_build_the_gate()
	_build_the_watch()
	_build_the_sleepers()
	_build_the_house()
	var gossip := {categories = [&"talk", &"song"] as Array[StringName], mask = 6, max_range = 8}
	_with(_add_ears("Gossip", Vector3(1, 0, 300)), gossip)
	_add_ears("Thief", Vector3(1, 0, 400), Response.CLAIM, {min_attenuation = 0.25})
	_add_ears("Gambler", Vector3(5, 0, 500), Response.NONE, {by_chance = true, sensitivity = 0.9})
	_add(PingGlobalListener.new(), "Post").on(KeepParcel, _unpack)
	_add(PingListener2D.new(), "Map", {position = Vector2(3, 4)}).on(Ping, _hear.bind("Map"))
	var kennel := _add(PingListener3D.new(), "Kennel", {position = Vector3(2, 0, 800)})
	var hound := _add(PingPythonComponent.new(), "Hound", {file = HOUND}, kennel)
	hound.signalled.connect(func(what, arguments): _note(["Hound", what, arguments[0]]))
	_bark = Pings.get_python_type(HOUND, "KeepBark")
	kennel.on(_bark, _hear.bind("Kennel"))
	for _tick in 3:
		await get_tree().physics_frame


func opening() -> void:
	var lasting := {duration = 2, interval = 0.5}
	var bell: KeepBell = _with(KeepBell.new(), lasting)
	_with(bell, {label = "bell", mood = KeepBell.Mood.CALM, metal = &"bronze", tower = ^"A/B:c"})
	bell.ringers = ["Ann"]
	bell.tolls = {"noon": 12}
	Pings.emit(bell, _player)
	_emit("dice", Vector3(0, 0, 500), {duration = 2.5})
	var clang := {radius = 20, through_portals = true, falloff = Ping.Falloff.SMOOTH}
	_emit("clang", Vector3(1, 0, 200), clang.merged(lasting))
	_emit("coin", Vector3(0, 0, 400), {duration = INF})
	_emit("thunder", Vector3(50, 0, 701))
	_emit("wind", Vector3(5, 0, 600))
	_emit("raid", Vector3(2, 0, 600), {team = &"raiders", duration = 0.5}, $Raider0)
	_emit("scout", Vector3(4, 0, 600), lasting.merged({team = &"raiders"}), $Raider1/Horse)
	var gone := _add(Node3D.new(), "Gone")
	_emit("fuse", Vector3(1, 0, 400), {delay = 1.5}, gone)
	Pings.emit_at_2d(_with(KeepPing.new(), lasting.merged({label = "flag"})), Vector2.ZERO)
	Pings.emit_at(_with(_bark.new(), lasting.merged({loudness = 3.0})), Vector3(0, 0, 800))
	Pings.step(0.25)

	gone.free()
	_move()
	bell.radius = 12
	Pings.send(_with(KeepPing.new(), {label = "letter"}), $Cart, _player)
	Pings.step(0.25)
	_ask(bell)

	_emit("knock", Vector3.ZERO, {radius = 1.5})
	var plot := {label = "plot", occluded = true, wall_mask = 3}
	Pings.emit_at(_with(Whisper.new(), plot), Vector3(0, 0, 100))
	var talk := {category = &"talk", layers = 2}
	for label in ["first", "second", "urgent", "third"]:
		_emit(label, Vector3(0, 0, 300), talk.merged({priority = 5 if label == "urgent" else 0}))
	for label in ["verse", "chorus"]:
		_emit(label, Vector3(0, 0, 300), {category = &"song", layers = 2, priority = 0})
	_emit("old news", Vector3(0, 0, 300), talk.merged({merges = true}), _player)
	_emit("aside", Vector3(0, 0, 300), talk.merged({priority = -1}))
	Pings.step(0.25)
	Pings.broadcast(_with(KeepParcel.new(), {contents = _every_kind_of_value()}))


func ending() -> void:
	print("story THE ENDING")
	_move()
	_emit("news", Vector3(0, 0, 300), {category = &"talk", layers = 2, merges = true}, _player)
	_emit("more dice", Vector3(0, 0, 500), {duration = 1})
	for number in 10:
		Pings.set_budget(1 if number == 0 else -1)
		Pings.step(0.25)
		var awake := _sleepers.filter(func(each): return each.active)
		_note(["awake"] + awake.map(func(each): return each.get_parent().name))
		var traces := ["traces"]
		for trace in _memories[0].get_traces() + _memories[1].get_traces():
			traces += [trace.awareness, trace.strength, trace.age]
		_note(traces)


func demolition() -> void:
	Pings.clear()
	for child in get_children():
		child.free()
	Pings.step(0.25)


func _build_the_gate() -> void:
	var porter := _add(PingListener3D.new(), "Porter", {position = Vector3(2, 0, 0), radius = 1})
	_add(PingResponder.new(), "Job", {}, porter).on(KeepPing, _answer)
	var cart := _add_ears("Cart", Vector3(4, 0, 0), Response.CONSUME)
	cart.forward_to(_add_ears("Passenger", Vector3(4, 0, 1)), [KeepPing], true)
	var clerk := _add_ears("Clerk", Vector3(6, 0, 0), Response.SOFT_ACKNOWLEDGE, {key = "ledger"})
	clerk.on(
		KeepBell,
		func(ping, _locality):
			var fields := [ping.mood, ping.metal, ping.tower, ping.ringers, ping.tolls]
			_note(["Bell"] + fields.map(_text))
			return Response.ACKNOWLEDGE if ping.age > 0.75 else Response.SOFT_ACKNOWLEDGE,
		{key = "a lambda"}
	)
	clerk.forward_to(_add_ears("Runner", Vector3(60, 0, 0)))


func _build_the_watch() -> void:
	var senses := {position = Vector3(0, 0, 600), team = &"keep", cone_angle = 120}
	var watch := _add(PingListener3D.new(), "Watch", senses)
	watch.rotation_degrees.y = -90
	for side: String in ["Enemies", "Neutrals"]:
		var relations: int = PingResponder.Relation[side.to_upper()]
		var settings := {span = 2, gain = 0.5, threshold = 0.6, relations = relations}
		var memory: PingMemory = _add(PingMemory.new(), side, settings, watch)
		memory.noticed.connect(_remember.bind(side + " noticed"))
		memory.forgotten.connect(_remember.bind(side + " forgotten"))
		_memories.append(memory)
	for index in 2:
		_add(Node3D.new(), "Raider%d" % index).set_meta(&"ping_key", "raider %d" % index)
	_add(Node3D.new(), "Horse", {}, $Raider1)


func _build_the_sleepers() -> void:
	_add(PingObserver3D.new(), "Observer", {position = Vector3(0, 0, 700), radius = 10})
	for place: Array in [["Near", 9], ["Far", 50]]:
		var sleeper := _add(Node3D.new(), place[0], {position = Vector3(place[1], 0, 700)})
		_sleepers.append(_add(PingActivator3D.new(), "Activator", {}, sleeper))
		var patrol := {slot_1 = PingComponent.Condition.IN_RANGE, ignores_ai = 2}
		_add(PingComponent.new(), "Patrol", patrol, sleeper)
	var ears := _add(PingListener3D.new(), "Dreams", {}, $Far)
	ears.on(KeepPing, _hear.bind("Dreams"), {wakes_for = 2, ignore_own = true})


func _build_the_house() -> void:
	var wall := _add(StaticBody3D.new(), "Wall", {position = Vector3(4, 0, 102)})
	var shape: BoxShape3D = _with(BoxShape3D.new(), {size = Vector3(10, 10, 1)})
	_add(CollisionShape3D.new(), "Shape", {shape = shape}, wall)
	_add(PingWall.new(), "Muffling", {}, wall)
	for index in 3:
		var spy := _add_ears("Spy%d" % index, Vector3(3 * index, 0, 104))
		spy.on(Whisper, func(_ping, _locality): _note(["It is a whisper"]), {key = spy.name})
	$Spy1.forward_to($Spy0)
	var door := {position = Vector3(5, 0, 203), openness = 0.5, open_loss = 0.25}
	for room: Array in [["room_a", 0], ["room_b", 10]]:
		var box := {position = Vector3(room[1], 0, 200), size = Vector3(10, 4, 10)}
		door[room[0]] = _add(PingRoom3D.new(), room[0], box)
	_add(PingPortal3D.new(), "Door", door)
	_add_ears("Cook", Vector3(9, 0, 200))


func _every_kind_of_value() -> Array:
	var two := Vector2(0.5, -1)
	var three := Vector3(1, 2, 3)
	var four := Vector4(1, 2, 3, 4)
	var turn := Basis(three, Vector3.UP, Vector3.BACK)
	return (
		[null, true, "naïve\n<b>", 0.5, 0.1 + 0.2, -INF, NAN, -3, (1 << 62) + 1, KeepPing]
		+ [[1, [2.0]], {3: null, Vector2i(1, 2): _player}, two, three, four, Vector3i(1, 2, 3)]
		+ [Vector4i(1, 2, 3, 4), Color.CORAL, Quaternion.IDENTITY, Plane(three, 4), turn]
		+ [Rect2(two, two), Rect2i(1, 2, 3, 4), AABB(three, three), Transform2D(two, two, two)]
		+ [Transform3D(turn, three), Projection(four, four, four, four), PackedByteArray([0, 255])]
		+ [PackedStringArray(["a", "b"]), PackedInt32Array([1]), PackedInt64Array([1 << 40])]
		+ [PackedFloat32Array([0.1]), PackedFloat64Array([0.1]), PackedVector2Array([two])]
		+ [PackedVector3Array([three]), PackedVector4Array([four])]
	)


func _move() -> void:
	_player.position = Vector3(0, 0, 1)
	$Observer.position.x = -8
	$Watch.rotation_degrees.y = -100


func _ask(bell: Ping) -> void:
	for pair in Pings.preview(KeepPing.new(), _player):
		_note(["preview", pair[0].name, pair[1].attenuation])
	for ears: Node in [$Porter, $Cart, $Watch]:
		_note(["explain", ears.name, Pings.explain(bell, ears).reason])
	_note(["attenuation", bell.attenuation_at(Vector3(3, 0, 1), 1)])
	_note(["why", "awake" in _sleepers[0].why()])
	var stats := Pings.get_stats()
	_note(["stats", stats.live_pings, stats.listeners, stats.awake, stats.backlog])


func _answer(ping: Ping, locality: PingLocality) -> Response:
	if ping.label == "knock":
		Pings.emit(_with(KeepPing.new(), {label = "answer", delay = 0.25}), $Porter)
	return _hear(ping, locality, "Porter", Response.ACKNOWLEDGE)


func _hear(ping: Ping, locality: PingLocality, who: String, answer := Response.NONE) -> Response:
	if ping is not KeepParcel:
		var words := [who, "hears", ping.label, ping.source, ping.age, locality.distance]
		words.append(locality.attenuation)
		for entry in ping.acknowledgements:
			words.append("%s*%d" % [Response.find_key(entry.response), entry.count])
		_note(words)
	return answer


func _unpack(ping: KeepParcel, _locality: PingLocality) -> void:
	for item: Variant in ping.contents:
		_note(["Post gets", _text(item)])


func _remember(trace: PingTrace, what: String) -> void:
	_note([what, trace.source, trace.position])


func _emit(label: String, at: Vector3, fields := {}, source: Object = null) -> void:
	Pings.emit_at(_with(KeepPing.new(), fields.merged({label = label})), at, source)


func _add_ears(label: String, at: Vector3, answer := Response.NONE, options := {}) -> Node:
	var ears := _add(PingListener3D.new(), label, {position = at})
	ears.on(KeepPing, _hear.bind(label, answer), options)
	return ears


func _add(node: Node, label: String, properties := {}, parent: Node = self) -> Node:
	parent.add_child(_with(node, properties.merged({name = label})))
	return node


func _with(object: Object, properties: Dictionary) -> Variant:
	for property: String in properties:
		object.set(property, properties[property])
	return object


func _text(value: Variant) -> String:
	if value is Dictionary and not value.is_typed():
		return "{%s: %s}" % [value.keys().map(_text), value.values().map(_text)]
	return value.name if value is Node else var_to_str(value).replace("\n", " ")


func _note(words: Array) -> void:
	var line := "story %.2f" % Pings.time
	for word: Variant in words:
		line += " " + ("%.3f" % word if word is float else str(word.name if word is Node else word))
	print(line)
