extends "res://tests/addon/support/stage.gd"
## The scenes and presets that each release's editor saved.

const StoredValue := preload("stored_value.gd")

const RELEASED := "res://tests/released/"


func test_every_stored_value_comes_back_and_stays_in_the_tree() -> void:
	for folder in _folders():
		var level: Node = load(folder + "level.tscn").instantiate()
		_check_values(folder, level)
		add_child(level)
		step()
		_check_values(folder, level)
		level.free()


func test_every_uid_leads_to_the_path_beside_it() -> void:
	var links := RegEx.create_from_string('uid="(uid://\\w+)" path="([^"]+)"')
	for folder in _folders():
		var found := links.search_all(FileAccess.get_file_as_string(folder + "level.tscn"))
		check(found.size() > 25)
		for link in found:
			check_eq(ResourceUID.uid_to_path(link.get_string(1)), link.get_string(2))


func test_every_signal_is_connected() -> void:
	for folder in _folders():
		var scene: PackedScene = load(folder + "level.tscn")
		var level: Node = add(scene.instantiate())
		var state := scene.get_state()
		check(state.get_connection_count() > 20)
		for index in state.get_connection_count():
			var source := level.get_node(state.get_connection_source(index))
			var wanted := state.get_connection_signal(index)
			check(source.has_connections(wanted), "%s of %s" % [wanted, source.name])
		level.free()


func test_the_tower_rings_with_no_code() -> void:
	for folder in _folders():
		var level: Node = add(load(folder + "level.tscn").instantiate())
		level.get_node("Tower/Monk/Ears").on(
			Ping, func(ping, locality): heard.append([ping.label, ping.mood, locality.attenuation])
		)
		step(0.25)
		Pings.clear()
		take_heard()
		level.fired.clear()
		level.get_node("Tower/Rope").timeout.emit()
		level.get_node("Tower/Chime").emit()
		# The radius is set back to 1, and the ears, 2.5 away, have their sphere's 2.
		var pulses := step(0.25)
		check_eq(pulses.map(func(each): return each.slice(0, 2)), [["toll", 0], ["chime", 0]])
		check_near(pulses.map(func(each): return each[2]), [1.0 / 6, 1.0 / 6])
		for _step in 4:
			step(0.25)
		var counted := func(what: String) -> int: return level.fired.count(what)
		check_eq(["Hearing pinged", "Memory noticed", "Memory forgotten"].map(counted), [2, 2, 2])
		check_eq(["Activator activated", "Activator deactivated"].map(counted), [1, 1])
		level.free()


func _folders() -> Array:
	var names := Array(DirAccess.get_directories_at(RELEASED))
	names = names.filter(func(folder: String) -> bool: return folder[0].is_valid_int())
	check("0.1.0" in names)
	return names.map(func(folder: String) -> String: return RELEASED + folder + "/scenes/")


func _check_values(folder: String, level: Node) -> void:
	var places: Dictionary = JSON.parse_string(
		FileAccess.get_file_as_string(folder + "values.json")
	)
	check(places.size() > 25)
	for place: String in places:
		var object: Object
		if place.ends_with(".tres"):
			object = load(folder + place)
		else:
			var found := level.get_node_and_resource(place)
			object = found[1] if found[1] else found[0]
		var values: Dictionary = places[place]
		check_eq(object.get_script().get_global_name(), values["class"], place)
		values.erase("class")
		for field: String in values:
			check_eq(StoredValue.text(object.get(field), level), values[field], place + ":" + field)
