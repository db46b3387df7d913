"""The native loop fills a locality in place where it has found Godot's layout, and only there."""

import json

import pytest

from tests.godot.harness.shared import require_transport

SCRIPT = """extends Node
func _ready():
	var sample := PingLocality.new()
	var lessons := [
		[RefCounted.new(), PingLocality, 0.0, 0.0],
		[sample, get_script(), 0.0, 0.0],
		[sample, PingLocality, 0.0, 0.0],
	]
	var told := []
	for lesson in lessons:
		told.append(ClassDB.callv("class_call_static", ["PingNative", "learn_layout"] + lesson))
	var ears := PingListener3D.new()
	add_child(ears)
	ears.radius = 3
	ears.on(Ping, func(_ping, at): told.append([at.distance_squared, at.attenuation]))
	Pings.emit_at(Ping.new(), Vector3(3, 0, 0))
	Pings.step(0.1)
	told.append(sample._show_layout(&"PingNative"))
	print("told ", JSON.stringify(told))
	get_tree().quit()
"""


@pytest.mark.parametrize("is_learnt", [True, False])
def test_a_wrong_sample_teaches_nothing_and_localities_are_right_either_way(new_game, is_learnt):
    require_transport("embedded")
    game = new_game(imported=True)
    if not is_learnt:
        host = game.path / "addons/pings/runtime/host.gd"
        lesson = "PingLocality.new()._show_layout(_NativeLibrary.CLASS)"
        assert lesson in host.read_text()
        host.write_text(host.read_text().replace(lesson, "pass"))
    output = game.run_script(SCRIPT, transport="embedded").output
    told = json.loads(output.partition("told ")[2].splitlines()[0])
    assert told == [0, 0, 0, [9, 0.25], True]
