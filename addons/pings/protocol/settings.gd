@tool
extends RefCounted
## The project settings under [code]pings/[/code].

const _Checks := preload("checks.gd")
const _Connector := preload("../bridge/connector.gd")

const STEP_CALLBACK := "pings/engine/step_callback"
const SEED := "pings/engine/seed"
const BUDGET := "pings/hub/budget"
const CATEGORY_BUDGETS := "pings/hub/category_budgets"
const RAY_BUDGET := "pings/senses/ray_budget"
const VISIBILITY_TIMEOUT := "pings/activation/visibility_timeout"
const REGION_INTERVAL := "pings/activation/region_interval"
const REGION_GRID_3D := "pings/activation/region_grid_3d"
const REGION_GRID_2D := "pings/activation/region_grid_2d"
const HISTORY := "pings/debug/history"
const ACTIVATION_LABELS := "pings/debug/activation_labels"
const OVERLAY := "pings/debug/overlay"
const MAX_LIVE_PINGS := "pings/limits/max_live_pings"
const MAX_DELIVERIES := "pings/limits/max_deliveries"

## Each has a default, and either choices or a least and a most value where those apply.
const ALL := {
	STEP_CALLBACK: {default = "physics", choices = ["physics", "frame"]},
	SEED: {default = 0},
	_Connector.TRANSPORT_SETTING: {default = "auto", choices = _Connector.TRANSPORTS},
	_Connector.TIMEOUT_SETTING: {default = _Connector.DEFAULT_TIMEOUT, least = 0, most = 3600},
	BUDGET: {default = -1, least = -1, most = _Checks.MAX_INT},
	CATEGORY_BUDGETS: {default = {}, items = "String;int"},
	RAY_BUDGET: {default = -1, least = -1, most = _Checks.MAX_INT},
	VISIBILITY_TIMEOUT: {default = 5.0, least = 0, most = 3600},
	REGION_INTERVAL: {default = 1.0, least = 0, most = 3600},
	REGION_GRID_3D: {default = 2.0, least = 0, most = 10_000},
	REGION_GRID_2D: {default = 64.0, least = 0, most = 10_000},
	HISTORY: {default = true},
	HISTORY + ".release": {default = false},
	ACTIVATION_LABELS: {default = false},
	OVERLAY: {default = false},
	MAX_LIVE_PINGS: {default = 100_000, least = 1, most = 0x3FFFFF},
	MAX_DELIVERIES: {default = 1_000_000, least = 1, most = _Checks.MAX_INT},
}


## Shows the settings in the editor. Only those that are changed land in project.godot.
static func declare() -> void:
	for setting: String in ALL:
		var about: Dictionary = ALL[setting]
		var default: Variant = about.default
		if not ProjectSettings.has_setting(setting):
			ProjectSettings.set_setting(setting, {} if default is Dictionary else default)
		ProjectSettings.set_initial_value(setting, default)
		ProjectSettings.set_as_basic(setting, true)
		ProjectSettings.add_property_info(_hint(about).merged({name = setting}))


## The setting's value, or after an error its default.
static func read(setting: String) -> Variant:
	if not OS.is_debug_build() and ALL.has(setting + ".release"):
		setting += ".release"
	var about: Dictionary = ALL[setting]
	if not ProjectSettings.has_setting(setting):
		return about.default
	var value: Variant = ProjectSettings.get_setting_with_override(setting)
	var type := typeof(about.default)
	if type == TYPE_FLOAT and value is int or type == TYPE_STRING and value is StringName:
		value = type_convert(value, type)
	var wanted := ""
	if typeof(value) != type:
		wanted = "of type " + type_string(type)
	elif about.has("choices") and value not in about.choices:
		wanted = "one of " + ", ".join(about.choices)
	elif about.has("least") and not (value >= about.least and value <= about.most):
		wanted = "from %s to %s" % [about.least, about.most]
	if wanted.is_empty():
		return value
	_Checks.fail("the setting %s must be %s, not %s." % [setting, wanted, var_to_str(value)])
	return about.default


static func _hint(about: Dictionary) -> Dictionary:
	var info := {type = typeof(about.default)}
	if about.has("choices"):
		info.merge({hint = PROPERTY_HINT_ENUM, hint_string = ",".join(about.choices)})
	elif about.has("least"):
		var step := 1.0 if about.default is int else 0.01
		var bounds := "%s,%s,%s,hide_control" % [about.least, about.most, step]
		info.merge({hint = PROPERTY_HINT_RANGE, hint_string = bounds})
	elif about.has("items"):
		info.merge({hint = PROPERTY_HINT_DICTIONARY_TYPE, hint_string = about.items})
	return info
