@tool
extends RefCounted
## The core's time, as its last reply gave it.

const _Constants := preload("constants.gd")

## As a float, so that dividing by it keeps the fraction.
const TICKS_PER_SECOND := float(_Constants.TICKS_PER_SECOND)

var ticks := 0


static func to_ticks(span: float) -> int:
	return roundi(span * TICKS_PER_SECOND)


func seconds() -> float:
	return ticks / TICKS_PER_SECOND
