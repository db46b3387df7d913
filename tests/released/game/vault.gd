extends "keep.gd"
## A break-in with every sense, like vault.py. It is run as the keep is, and saved in mid-alert.
##
## In the vault, which is 2D tiles, the guards have lost a thief, and a dog is on his trail. In the
## yard, which is 3D meshes, two cameras watch his accomplice.

const CAMERA := preload("res://addons/pings/minds/camera.tres")
const DOG := preload("res://addons/pings/minds/dog_2d.tres")

const CELL := 32
const PLAN := [
	"##############",
	"#.....#......#",
	"#.....#......#",
	"#............#",
	"#.....#......#",
	"#.....#......#",
	"##############",
]
const ESCAPE := [[3, 1], [4, 1], [4, 2], [5, 3], [7, 3], [8, 2], [9, 1], [10, 1], [11, 1]]
## Past the cameras' range, but within their margin.
const LURKING := Vector3(1, 1, 106.25)

var _minds: Dictionary[String, PingMind] = {}


func build() -> void:
	name = "Vault"
	Pings.auto_step = false
	_build_the_vault()
	_build_the_guards()
	_build_the_yard()
	for _tick in 3:
		await get_tree().physics_frame


func opening() -> void:
	Pings.ambient_light = 0.25
	Pings.emit(_with(PingScent.new(), {lasts = 8, radius = 2 * CELL}), $Thief)
	for number in ESCAPE.size():
		$Thief.position = _middle_of(ESCAPE[number])
		if number == 1:
			Pings.emit(_footstep(16 * CELL), $Thief)
		if number == 2:
			$Accomplice.position = LURKING
		# One look at the far room, which the search has yet to count when the game is saved.
		$Rover.position = _middle_of([9, 3] if number == 7 else [2, 5])
		if number == 8:
			_note(["light", Pings.light_at_2d(_middle_of([4, 1])), Pings.light_at(LURKING)])
			_note(["explain", Pings.explain($Accomplice/Visible.sight, $Left/Eyes).reason])
			Pings.set_ray_budget(1)
		Pings.step(0.25)
		if number == 7:
			_search("Rover")
	_minds.Sentry.report(_minds.Sentry.strongest, 10 * CELL, true)


func ending() -> void:
	print("story THE ENDING")
	$Thief.position = _middle_of(ESCAPE[-1])
	$Accomplice.position = LURKING
	_tell_the_traces()
	Pings.emit_at(_footstep(30), Vector3(2, 1, 101))
	for number in 10:
		Pings.set_ray_budget(1 if number < 2 else -1)
		if number == 4:
			$Gate/Wall.transmission = 1
			$Accomplice/Visible.visibility = 0.5
			$Floodlight.light_energy = 0.5
			Pings.emit_at(_footstep(30), Vector3(2, 1, 101))
		if number == 8:
			Pings.emit(_footstep(16 * CELL), $Thief)
		Pings.step(0.25)
		if number > 4:
			$Dog.position = _minds.Dog.strongest.position_2d
		if number % 3 == 0:
			_tell_the_traces()
			_search("Sentry")
			_search("Rover")


func _build_the_vault() -> void:
	var tile_set: TileSet = _with(TileSet.new(), {tile_size = Vector2i(CELL, CELL)})
	tile_set.add_custom_data_layer()
	tile_set.set_custom_data_layer_name(0, "ping_wall")
	tile_set.set_custom_data_layer_type(0, TYPE_BOOL)
	var atlas: TileSetAtlasSource = _with(TileSetAtlasSource.new(), {texture = _glow(16)})
	tile_set.add_source(atlas, 0)
	atlas.create_tile(Vector2i.ZERO)
	atlas.create_alternative_tile(Vector2i.ZERO)
	atlas.get_tile_data(Vector2i.ZERO, 1).set_custom_data("ping_wall", true)
	var tiles: TileMapLayer = _add(TileMapLayer.new(), "Tiles", {tile_set = tile_set})
	for y in PLAN.size():
		for x: int in PLAN[y].length():
			tiles.set_cell(Vector2i(x, y), 0, Vector2i.ZERO, int(PLAN[y][x] == "#"))
	_add(PingPaths2D.new(), "Paths", {}, tiles)

	var lamp := {position = Vector2(112, 72), texture = _glow(64), texture_scale = 6}
	_add(PingLight2D.new(), "Light", {}, _add(PointLight2D.new(), "Lamp", lamp))
	_add(PingNoise2D.new(), "Boiler", {position = Vector2(80, 160), radius = 2 * CELL})
	var thief := _add(CharacterBody2D.new(), "Thief", {position = _middle_of(ESCAPE[0])})
	var points := PackedVector2Array([Vector2(0, -8), Vector2(0, 8)])
	_add(PingVisible2D.new(), "Visible", {points = points, interval = 0.25}, thief)
	_add(PingTeam.new(), "Team", {team = &"gang"}, thief)


func _build_the_guards() -> void:
	var settings := PingMindSettings.new()
	_with(settings, {decay = 0.25, search_speed = 2 * CELL, search_radius = 8 * CELL})
	var senses: Array[PingSense] = [
		_with(PingSense.new(), {type = PingSight, rate = 4}),
		_with(PingSense.new(), {type = PingSound, gain = 0.25, cap = 0.6}),
		_with(PingSense.new(), {type = PingReport, gain = 0.75}),
	]
	var stages: Array[PingStage] = [
		_with(PingStage.new(), {name = &"wary", at = 0.25, hold = 1}),
		_with(PingStage.new(), {name = &"searching", at = 0.5, hold = 2}),
		_with(PingStage.new(), {name = &"alerted", hold = 2, report_radius = INF}),
	]
	_with(settings, {senses = senses, stages = stages})
	for post: Array in [["Sentry", [1, 1], 0], ["Rover", [2, 5], PI]]:
		var place := {position = _middle_of(post[1]), rotation = post[2]}
		var guard := _add(CharacterBody2D.new(), post[0], place)
		_add(PingTeam.new(), "Team", {team = &"watch"}, guard)
		_listen(_add(PingEyes2D.new(), "Eyes", {}, guard), [PingSight])
		_listen(_add(PingListener2D.new(), "Ears", {}, guard), [PingSound, PingReport])
		_give_a_mind(guard, settings)
	var dog := _add(CharacterBody2D.new(), "Dog", {position = Vector2(144, 120)})
	_listen(_add(PingListener2D.new(), "Nose", {team = &"dogs"}, dog), [PingScent])
	_give_a_mind(dog, DOG)


func _build_the_yard() -> void:
	var yard := _add(Node3D.new(), "Yard")
	for area: Rect2 in [Rect2(0, 100, 4, 8), Rect2(4, 106, 5, 2), Rect2(6, 100, 3, 3)]:
		var mesh := NavigationMesh.new()
		var corners := PackedVector3Array()
		for share: Vector2 in [Vector2(0, 0), Vector2(1, 0), Vector2(1, 1), Vector2(0, 1)]:
			var corner := area.position + area.size * share
			corners.append(Vector3(corner.x, 0, corner.y))
		mesh.vertices = corners
		mesh.add_polygon([0, 1, 2, 3])
		_add(NavigationRegion3D.new(), "Floor%d" % area.position.x, {navigation_mesh = mesh}, yard)
	var ends := {start_position = Vector3(8, 0, 106.5), end_position = Vector3(8, 0, 102.5)}
	_add(NavigationLink3D.new(), "Plank", ends, yard)
	_add(PingPaths3D.new(), "Paths", {}, yard)
	_add_box("Stable", Vector3(4.25, 1.5, 102.5), Vector3(0.5, 3, 7))
	var gate := _add_box("Gate", Vector3(5, 1, 107), Vector3(0.25, 2, 2))
	_add(PingWall.new(), "Wall", {transmission = 0.5}, gate)
	var pane := _add_box("Pane", Vector3(1, 1.5, 103), Vector3(2, 3, 0.25))
	var shares := {transmission = 0.25, sight_transmission = 0.75, scent_transmission = 0}
	_add(PingSenseWall.new(), "Glass", shares, pane)
	var lamp := {position = Vector3(1, 4, 106), omni_range = 8}
	_add(PingLight3D.new(), "Light", {}, _add(OmniLight3D.new(), "Floodlight", lamp))

	var accomplice := _add(CharacterBody3D.new(), "Accomplice", {position = Vector3(1, 1, 105)})
	_add(PingVisible3D.new(), "Visible", {interval = 0.25}, accomplice)
	var view := {angle = 60, range = 5, falloff = Ping.Falloff.CONSTANT}
	var zones: Array[PingViewZone] = [_with(PingViewZone.new(), view)]
	for post: Array in [["Left", 0.75], ["Right", 1.5]]:
		var place := {position = Vector3(post[1], 1, 101), rotation = Vector3(0, PI, 0)}
		var camera := _add(Node3D.new(), post[0], place)
		_listen(_add(PingEyes3D.new(), "Eyes", {zones = zones}, camera), [PingSight])
		_give_a_mind(camera, CAMERA)
	var groom := _add(Node3D.new(), "Groom", {position = Vector3(7, 1, 101)})
	_listen(_add(PingListener3D.new(), "Ears", {}, groom), [PingSound])


func _add_box(label: String, at: Vector3, size: Vector3) -> Node:
	var body := _add(StaticBody3D.new(), label, {position = at})
	_add(CollisionShape3D.new(), "Shape", {shape = _with(BoxShape3D.new(), {size = size})}, body)
	return body


func _give_a_mind(actor: Node, settings: PingMindSettings) -> void:
	var mind: PingMind = _add(PingMind.new(), "Mind", {settings = settings}, actor)
	mind.stage_changed.connect(
		func(trace, before, after): _note([actor, trace.source, before, ">", after])
	)
	_minds[actor.name] = mind


func _listen(listener: Node, types: Array) -> void:
	for type: Script in types:
		var who := listener.get_parent()
		listener.on(type, _sense.bind(who), {key = "%s %s" % [who.name, type.get_global_name()]})


func _sense(ping: Ping, locality: PingLocality, who: Node) -> void:
	var words := [who, "gets", ping.get_script().get_global_name(), _name_of(ping.source)]
	words += [locality.distance, locality.attenuation] + _numbers(locality.origin)
	_note(words + ([ping.about, ping.awareness] if ping is PingReport else []))


func _search(who: String) -> void:
	var words := [who, "searches"]
	for point in _minds[who].search_points_2d(_minds[who].strongest, 2):
		words += [point.x, point.y]
	_note(words)


func _tell_the_traces() -> void:
	for who in _minds:
		for trace in _minds[who].get_traces():
			var words := [who, "believes", trace.source, _name_of(trace.told_by), trace.stage]
			words += [trace.awareness, trace.age]
			words += _numbers(trace.position) + _numbers(trace.velocity)
			var causes := trace.raised_by
			causes.sort()
			for cause: String in causes:
				words += [cause, causes[cause]]
			_note(words)


func _footstep(reach: float) -> PingSound:
	return _with(PingSound.new(), {radius = reach, corner_loss = 0.25})


## A disc that fades from white to black.
func _glow(size: int) -> Texture2D:
	var fading: Gradient = _with(Gradient.new(), {colors = [Color.WHITE, Color.BLACK]})
	var disc := {fill = GradientTexture2D.FILL_RADIAL, fill_from = Vector2(0.5, 0.5)}
	disc.merge({fill_to = Vector2(1, 0.5), width = size, height = size, gradient = fading})
	return _with(GradientTexture2D.new(), disc)


func _middle_of(cell: Array) -> Vector2:
	return Vector2(cell[0] + 0.5, cell[1] + 0.5) * CELL


func _name_of(node: Node) -> String:
	return node.name if node else &"nobody"


func _numbers(vector: Vector3) -> Array:
	return [vector.x, vector.y, vector.z]
