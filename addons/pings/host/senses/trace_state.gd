@tool
extends RefCounted
## The fields of a trace that the core decides. Its [PingTrace] holds this as the metadata `_state`,
## and shows them. What the game assigns there goes to the core.

const _Checks := preload("../../protocol/checks.gd")

## Its id in the core, or 0 once it is forgotten.
var id := 0
var awareness := 0.0
var is_noticed := false

# The `memories.gd` that holds this, which would hold itself if this held it.
var _memories_id: int


func _init(memories: Object) -> void:
	_memories_id = memories.get_instance_id()


func revise_awareness(value: float) -> void:
	value = clampf(value, 0.0, 1.0)
	if _Checks.share("awareness", value):
		awareness = value
		_revise(value, -1)


func revise_noticed(value: bool) -> void:
	is_noticed = value
	_revise(NAN, int(value))


func _revise(new_awareness: float, new_noticed: int) -> void:
	var memories := instance_from_id(_memories_id)
	if not Thread.is_main_thread():
		_revise.call_deferred(new_awareness, new_noticed)
	elif id and memories:
		memories.revise(id, new_awareness, new_noticed)
