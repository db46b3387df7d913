@tool
extends RefCounted
## Argument checks. Each logs an error that names the field, and returns whether the value is good.

const _Constants := preload("constants.gd")

const _MAX_INT := _Constants.MAX_INT


static func fail(message: String) -> bool:
	push_error("Pings: " + message)
	return false


static func point(field: String, value: Vector3) -> bool:
	return value.is_finite() or fail("%s must be finite, not %s." % [field, value])


## Zero or more, infinity included.
static func amount(field: String, value: float) -> bool:
	return value >= 0.0 or fail("%s must be 0 or more, not %s." % [field, value])


static func finite_amount(field: String, value: float) -> bool:
	return amount(field, value) and (value < INF or fail("%s must be finite." % field))


static func share(field: String, value: float) -> bool:
	return value >= 0.0 and value <= 1.0 or fail("%s must be 0 to 1, not %s." % [field, value])


static func seconds(field: String, value: float) -> bool:
	if value > _Constants.MAX_SECONDS:
		return fail("%s of %s s is too big for the clock (at most 1e9 s)." % [field, value])
	return amount(field, value)


static func seconds_or_forever(field: String, value: float) -> bool:
	return value == INF or seconds(field, value)


static func whole(field: String, value: int, least := -_MAX_INT, most := _MAX_INT) -> bool:
	if value < least or value > most:
		return fail("%s must be from %d to %d, not %d." % [field, least, most, value])
	return true


static func mask(field: String, value: int) -> bool:
	return whole(field, value, 0, _Constants.ALL_LAYERS)


static func budget(field: String, value: int) -> bool:
	return whole(field, value, _Constants.NO_BUDGET)


static func angle(field: String, value: float) -> bool:
	return value >= 0.0 and value <= 360.0 or fail("%s must be 0 to 360, not %s." % [field, value])


static func all_named(field: String, values: Array) -> bool:
	return &"" not in values or fail("each of %s must have a name." % field)


static func named(field: String, value: String) -> bool:
	return not value.is_empty() or fail("%s must not be empty." % field)


static func read_only(field: String) -> void:
	fail("%s is read-only." % field)


static func main_thread(call_name: String) -> bool:
	if Thread.is_main_thread():
		return true
	return fail("%s works only on the main thread; use call_deferred." % call_name)


## A radius as the core will see it, where one too big for float32 is infinite.
static func as_radius(value: float) -> float:
	return absf(value) if value < _Constants.FLOAT32_OVERFLOW else INF
