extends "../support/stage.gd"
## A locality is reused. The native loop fills it in place where it has found Godot's layout, and
## with ordinary setters elsewhere; on the process transport, GDScript fills it.

const LIBRARY := &"PingNative"
const UNTESTED_VERSION := 0x040700


class Impostor:
	var distance_squared := 0.0
	var other := 0.0
	var attenuation := 0.0
	var origin := Vector3.ZERO

	func teach_other_for_attenuation() -> bool:
		var version: int = Engine.get_version_info().hex
		return ClassDB.class_call_static(
			LIBRARY, &"learn_layout", self, get_script(), distance_squared, other, origin, version
		)


class Sample:
	extends PingLocality

	func teach_a_copy() -> bool:
		var version: int = Engine.get_version_info().hex
		return ClassDB.class_call_static(
			LIBRARY, &"learn_layout", self, get_script(), distance_squared, 1.0, origin, version
		)


func after_each() -> void:
	if Pings._host.anchors.is_native:
		PingLocality.new()._show_layout(LIBRARY)


func test_what_a_responder_writes_reaches_no_other() -> void:
	_check_localities()


func test_only_a_true_sample_on_a_tested_godot_teaches_the_layout() -> void:
	if Pings._host.anchors.is_native:
		check(PingLocality.new()._show_layout(LIBRARY))
		check(not Sample.new().teach_a_copy())
		check(not Impostor.new().teach_other_for_attenuation())
		check(not PingLocality.new()._show_layout(LIBRARY, UNTESTED_VERSION))
	_check_localities()


func test_a_derived_field_is_read_only() -> void:
	var locality := PingLocality.new()
	var values := {distance = 2.0, origin_2d = Vector2.ONE, forwarded_by = self}
	for field in values:
		expect_error(field + " is read-only")
		locality.set(field, values[field])


func _check_localities() -> void:
	for x in [1, 2, 3]:
		add(PingListener3D.new(), {position = Vector3(x, 3, 0)}).on(Blast, _read_and_scribble)
	for _pulse in 2:
		Pings.emit_at(with(Blast.new(), {falloff = Ping.Falloff.CONSTANT}), Vector3(0, 3, 0))
	var expected := [1.0, 4.0, 9.0].map(func(square): return [square, 1.0, Vector3(0, 3, 0), false])
	check_eq(step(), expected + expected)


func _read_and_scribble(_ping: Ping, at: PingLocality) -> void:
	heard.append([at.distance_squared, at.attenuation, at.origin, at.has_meta(&"seen")])
	if at.distance_squared >= 4.0:
		at.set_meta(&"seen", true)
	at.distance_squared = -1.0
	at.attenuation = -1.0
	at.origin.y = 0.0
