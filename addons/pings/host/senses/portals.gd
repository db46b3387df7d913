@tool
extends "../tables/registry.gd"
## All portals. A door that slides sends its openness alone, since a whole row is slow to make.

# By id.
var _openness: Dictionary[int, float] = {}


func _init() -> void:
	super("Portals")
	can_wait = true


func note_openness(id: int, openness: float) -> void:
	if _openness.is_empty():
		is_due = true
	_openness[id] = openness


func flush(wire: _Wire, may_recycle: bool) -> void:
	super(wire, may_recycle)
	if _openness:
		var ids := PackedInt64Array(_openness.keys())
		wire.queue("OpenPortals", {id = ids, openness = PackedFloat64Array(_openness.values())})
		_openness.clear()
