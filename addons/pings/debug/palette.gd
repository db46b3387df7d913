@tool
extends RefCounted
## The colours of ping types and responses, which are the same in the overlay and in the editor.

const SOURCE := Color(1.0, 0.85, 0.3)
const FAINT := Color(1.0, 0.45, 0.35)
const LOUD := Color(0.4, 1.0, 0.45)
const MISSED := Color(0.68, 0.72, 0.8)
const NOISE := Color(0.5, 0.55, 1.0)
const SCENT := Color(0.95, 0.6, 1.0)
const SEARCH := Color(0.15, 0.6, 1.0)
const _RESPONSES: Array[Color] = [
	Color(0.95, 0.95, 0.95),
	Color(0.3, 0.95, 0.4),
	Color(0.35, 0.75, 1.0),
	Color(1.0, 0.35, 0.3),
	Color(0.9, 0.45, 1.0),
]
const _SKIPPED := Color(0.5, 0.5, 0.5)


static func of_type(type_name: String) -> Color:
	# String.hash gives like names like hues.
	return Color.from_hsv(type_name.md5_buffer()[0] / 256.0, 0.55, 1.0)


static func of_outcome(outcome: int) -> Color:
	return _RESPONSES[outcome] if outcome < _RESPONSES.size() else _SKIPPED
