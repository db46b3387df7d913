@tool
extends RefCounted
## Reads a mind's resources into plain values.

const _Fields := preload("../../protocol/fields.gd")
const _PingFields := preload("../tables/ping_fields.gd")
const _PingTypes := preload("../tables/ping_types.gd")

const _GUARD := "res://addons/pings/minds/guard%s.tres"

static var _sense_fields := _PingFields.own_names(PingSense)
static var _stage_fields := _PingFields.own_names(PingStage)


static func of_a_guard(is_2d: bool) -> PingMindSettings:
	return load(_GUARD % ("_2d" if is_2d else ""))


## The fields of PutMinds, with a dictionary for each of the `senses` and `stages`.
static func read(settings: PingMindSettings) -> Dictionary:
	var values := _values_of(settings, _Fields.KINDS.Minds.keys())
	values.senses = []
	values.stages = []
	# The inspector adds a null, which counts as one that has yet to be filled in.
	for sense in settings.senses:
		values.senses.append(_values_of(sense if sense else PingSense.new(), _sense_fields))
	for stage in settings.stages:
		values.stages.append(_values_of(stage if stage else PingStage.new(), _stage_fields))
	return values


## The fields of AskMindProblems, for what [method read] has given.
static func question(values: Dictionary) -> Dictionary:
	var senses := []
	for sense: Dictionary in values.senses:
		var is_type := _PingTypes.is_type(sense.type)
		var about := {
			name = _PingTypes.name_of(sense.type) if is_type else "",
			key = str(sense.type.get_instance_id()) if is_type else "",
			is_report = is_type and _PingTypes.inherits(sense.type, PingReport),
		}
		senses.append(about.merged(sense))
		senses[-1].erase(&"type")
	return {senses = senses, stages = values.stages}


## Has each edit to the settings, or to their present parts, make a call.
static func watch(settings: PingMindSettings, callable: Callable) -> void:
	for part: Resource in [settings] + Array(settings.senses) + Array(settings.stages):
		if part and not part.changed.is_connected(callable):
			part.changed.connect(callable)


static func _values_of(part: Resource, fields: PackedStringArray) -> Dictionary:
	var values := {}
	for field: StringName in fields:
		values[field] = part.get(field)
	return values
