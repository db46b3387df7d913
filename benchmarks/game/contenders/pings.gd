extends "../contender.gd"
## Pings, through its public calls.
##
## Options: [code]transport[/code]; [code]settings[/code], project settings by name;
## [code]listening[/code], how many of the nodes are listeners; and [code]steps_behind[/code], how
## many steps' worth of pings wait behind a budget, in whole cycles of the scene.

const Autoload := preload("res://addons/pings/runtime/pings.gd")
const Footstep := preload("../footstep.gd")
const PingEar := preload("../ping_ear.gd")

var _pings: Autoload


func before_listeners() -> void:
	var transport: String = options.get("transport", "embedded")
	OS.set_environment("PINGS_TRANSPORT", transport)
	var usual := _swap_settings(options.get("settings", {}))
	_pings = Autoload.new()  # Listeners register with the newest.
	_pings.auto_step = false
	add_child(_pings)
	_swap_settings(usual)
	if _pings.transport != transport:
		push_error("The %s transport isn't running." % transport)
		get_tree().quit(1)


func make_listener(index: int) -> Node3D:
	if index >= options.get("listening", listener_radii.size()):
		return make_ear(Area3D.new())
	var ear := PingEar.new()
	ear.radius = listener_radii[index]
	ear.is_static = is_static
	ear.on(Footstep, ear.acknowledge if pings_last else ear.hear)
	return ear


func after_listeners() -> void:
	if pings_last:
		for index in ping_radii.size():
			var ping := Footstep.new()
			ping.radius = ping_radii[index]
			ping.loudness = index + 1
			ping.duration = INF
			_pings.emit_at(ping, ping_frames[0][index])
	if options.has("steps_behind"):
		_pings.set_budget(ping_radii.size())
		for early: int in options.steps_behind:
			_emit(ping_frames[early % ping_frames.size()])


func step() -> void:
	if not pings_last:
		_emit(ping_places)
	_pings.step(1.0 / 60.0)


func _emit(places: PackedVector3Array) -> void:
	for index in places.size():
		var ping := Footstep.new()
		ping.radius = ping_radii[index]
		ping.loudness = index + 1
		_pings.emit_at(ping, places[index])


# Returns the values that they had.
func _swap_settings(settings: Dictionary) -> Dictionary:
	var before := {}
	for setting: String in settings:
		before[setting] = ProjectSettings.get_setting(setting)
		ProjectSettings.set_setting(setting, settings[setting])
	return before
