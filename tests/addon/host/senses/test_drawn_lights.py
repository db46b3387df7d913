"""The light that Pings works out is the light that Godot draws."""

import json


def test_light_at_matches_the_pixels_in_3d_and_2d(game, display):
    script = "res://tests/addon/host/senses/drawn_lights.gd"
    lines = game.run_script(script, display=display).lines
    found = [json.loads(line.split(" ", 1)[1]) for line in lines if line.startswith("differences")]
    assert [len(each) for each in found] == [625, 625]
    assert max(found[0]) < 0.01
    assert max(found[1]) < 0.02
