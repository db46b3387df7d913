extends Node
## Base of every GDScript test suite. Each `test_*` method runs on a new instance, which is in the
## tree during the test and is freed afterwards with all its children.

const Verdict := preload("res://tests/harness/verdict.gd")

## Set by the runner.
var verdict: Verdict


func before_each() -> void:
	pass


func after_each() -> void:
	pass


## Returns whether the check held, so that a test can stop early.
func check(condition: bool, message := "the condition is false") -> bool:
	return verdict.add_check(condition, message)


## Values of different types are unequal, except int and float, or String and StringName.
func check_eq(actual: Variant, expected: Variant, message := "") -> bool:
	var held := _equal(actual, expected)
	return check(held, "" if held else _mismatch(actual, expected, message))


## Compares numbers, vectors, or arrays of them.
func check_near(actual: Variant, expected: Variant, tolerance := 1e-5, message := "") -> bool:
	var held := _near(actual, expected, tolerance)
	return check(held, "" if held else _mismatch(actual, expected, message))


## Exactly [param count] errors or script errors with this text must be logged during the test.
func expect_error(substring: String, count := 1) -> void:
	verdict.expect("error", substring, count)


func expect_warning(substring: String, count := 1) -> void:
	verdict.expect("warning", substring, count)


## Await this to let whole physics ticks run.
func physics_ticks(count := 1) -> void:
	for _tick in count:
		await get_tree().physics_frame
	# That signal comes before the nodes' _physics_process, and this one after it.
	await get_tree().process_frame


func _equal(a: Variant, b: Variant) -> bool:
	if _is_list(a) and _is_list(b):
		return _all_pairs(a, b, _equal)
	var comparable := (
		typeof(a) == typeof(b)
		or (_is_number(a) and _is_number(b))
		or (_is_text(a) and _is_text(b))
		or (_is_object(a) and _is_object(b))
	)
	return comparable and a == b


func _near(a: Variant, b: Variant, tolerance: float) -> bool:
	if _is_list(a) and _is_list(b):
		return _all_pairs(a, b, _near.bind(tolerance))
	if _is_number(a) and _is_number(b):
		return a == b or absf(a - b) <= tolerance
	return (
		typeof(a) == typeof(b) and (a is Vector2 or a is Vector3) and a.distance_to(b) <= tolerance
	)


func _all_pairs(a: Variant, b: Variant, holds: Callable) -> bool:
	return (
		len(a) == len(b) and range(len(a)).all(func(i: int) -> bool: return holds.call(a[i], b[i]))
	)


func _is_list(value: Variant) -> bool:
	return typeof(value) >= TYPE_ARRAY


func _is_number(value: Variant) -> bool:
	return typeof(value) in [TYPE_INT, TYPE_FLOAT]


func _is_text(value: Variant) -> bool:
	return typeof(value) in [TYPE_STRING, TYPE_STRING_NAME]


func _is_object(value: Variant) -> bool:
	return typeof(value) in [TYPE_NIL, TYPE_OBJECT]


func _mismatch(actual: Variant, expected: Variant, message: String) -> String:
	var text := "got %s, expected %s" % [_show(actual), _show(expected)]
	return text if message.is_empty() else "%s: %s" % [message, text]


func _show(value: Variant) -> String:
	return '"%s"' % value if _is_text(value) else str(value)
