@tool
extends RefCounted
## What the 3D, 2D and global emitter nodes share.

const _Checks := preload("../protocol/checks.gd")
const _Host := preload("host.gd")
const _LivePings := preload("timing/live_pings.gd")
const _PingTypes := preload("tables/ping_types.gd")


static func notify(emitter: Node, what: int) -> void:
	if what == Node.NOTIFICATION_READY and not Engine.is_editor_hint():
		var host := _Host.find()
		if host:
			# A node that is added and then placed is still at the origin when it becomes ready.
			host.tables.before_step.append(
				_emit_if_wanted.bind(emitter.get_instance_id(), host.live.restores)
			)


## A copy of the emitter's preset, or null after an error.
static func copy_preset(emitter: Node) -> Ping:
	var host := _host_for(emitter)
	return host.emitting.presets.copy(emitter.ping) if host else null


static func source_of(emitter: Node) -> Node:
	return emitter.source if is_instance_valid(emitter.source) else emitter


static func emit_in_place(emitter: Node) -> Ping:
	var host := _host_for(emitter)
	if not host:
		return null
	return host.emit.call(emitter.ping, source_of(emitter), _LivePings.Where.AT_SOURCE, emitter)


static func warnings(emitter: Node) -> PackedStringArray:
	var preset: Resource = emitter.ping
	if preset == null:
		return ["It has nothing to emit. Give it a Ping."]
	var found := PackedStringArray()
	if preset.duration > 0.0 and preset.interval == 0.0:
		found.append("Its ping lasts, and will pulse on every step. Give the ping an Interval.")
	if emitter is Node2D and (preset is PingSound or preset is PingScent) and preset.radius <= 2.0:
		found.append(
			"Its ping's radius is only %s px. In 2D, give it one in pixels." % preset.radius
		)
	var trouble := _PingTypes.preset_trouble(preset.get_script())
	if trouble:
		found.append(trouble)
	return found


# Null after an error.
static func _host_for(emitter: Node) -> _Host:
	if emitter.ping == null:
		_Checks.fail("%s has no ping to emit; give it one in the inspector." % emitter.name)
		return null
	return _Host.find()


static func _emit_if_wanted(emitter_id: int, restores: int) -> void:
	var emitter := instance_from_id(emitter_id) as Node
	if not (emitter and emitter.emit_on_ready and emitter.is_inside_tree()):
		return
	var live := _Host.find().live
	# A load since then may have brought back the very ping that this would emit.
	var may_be_loaded: bool = live.restores != restores and emitter.ping != null
	if not (may_be_loaded and live.matching(emitter.ping.get_script(), source_of(emitter))):
		emitter.emit()
