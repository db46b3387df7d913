@tool
extends RefCounted
## The core's time, as of the last step.

const _Constants := preload("constants.gd")

## As a float, so that dividing by it keeps the fraction.
const TICKS_PER_SECOND := float(_Constants.TICKS_PER_SECOND)

var ticks := 0


## Half a tick goes to the even number, as in the core.
static func to_ticks(span: float) -> int:
	var exact := span * TICKS_PER_SECOND
	var nearest := roundi(exact)
	return nearest & ~1 if nearest - exact == 0.5 else nearest


func seconds() -> float:
	return ticks / TICKS_PER_SECOND
