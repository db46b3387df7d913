@tool
extends RefCounted
## Makes the copies that are emitted in place of presets. Safe on any thread.

const _Checks := preload("../../protocol/checks.gd")
const _Constructors := preload("../base/constructors.gd")
const _Fields := preload("../../protocol/fields.gd")
const _LivePings := preload("live_pings.gd")
const _PingTypes := preload("../tables/ping_types.gd")
const _Pool := preload("pool.gd")

## By the instance id of a type. Once that has one, native/pool.c copies in place of this script.
var pools := {}
var makes_pools := false

# By type: the script variables that it adds to those of Ping, or null if it can't be copied.
var _variables: Dictionary[Script, Variant] = {}
var _lock := Mutex.new()


## A new ping with the preset's fields and script variables; null after an error.
func copy(preset: Ping) -> Ping:
	var type: GDScript = preset.get_script()
	_lock.lock()
	if not _variables.has(type):
		_variables[type] = _variables_of(type)
	var variables: Variant = _variables[type]
	_lock.unlock()
	if variables == null:
		_Checks.fail(_PingTypes.preset_trouble(type) + " Give each of them a default value.")
		return null
	if makes_pools and Thread.is_main_thread() and not pools.has(type.get_instance_id()):
		pools[type.get_instance_id()] = _Pool.new(type, variables)
	var ping: Ping = type.new()
	for variable: StringName in variables:
		var value: Variant = preset.get(variable)
		if typeof(value) >= TYPE_DICTIONARY:
			value = value.duplicate() if typeof(value) > TYPE_ARRAY else value.duplicate(true)
		ping.set(variable, value)
	ping.radius = preset.radius
	_LivePings.place(ping, preset.position, _LivePings.is_2d(preset))
	if _LivePings.has_options(preset) or _LivePings.has_options(ping):
		for name: StringName in _Fields.PING:
			if ping[name] != preset[name]:
				ping[name] = preset[name]
	return ping


static func _variables_of(type: Script) -> Variant:
	if _Constructors.needs_arguments(type):
		return null
	if _PingTypes.preset_trouble(type):
		push_warning("Pings: " + _PingTypes.preset_trouble(type))
	var built_in := _names_in(Ping)
	return _names_in(type).filter(func(name: StringName) -> bool: return name not in built_in)


static func _names_in(type: Script) -> Array[StringName]:
	var names: Array[StringName] = []
	for property in type.get_script_property_list():
		if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE:
			names.append(property.name)
	return names
