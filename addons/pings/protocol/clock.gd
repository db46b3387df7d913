@tool
extends RefCounted
## The core's time, as its last reply gave it.

const TICKS_PER_SECOND := 705_600_000.0

var ticks := 0


static func to_ticks(span: float) -> int:
	return roundi(span * TICKS_PER_SECOND)


func seconds() -> float:
	return ticks / TICKS_PER_SECOND
