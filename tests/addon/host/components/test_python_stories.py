"""The same components tell the same stories in a World and in Godot."""

import runpy
from pathlib import Path

import pytest

from pings_py import Ping

FILE = "tests/addon/support/python/stories.py"
TELLERS = {
    name: kind
    for name, kind in runpy.run_path(str(Path(__file__).parents[4] / FILE)).items()
    if hasattr(kind, "story")
}

STAGE = f"""extends Node3D
func _ready():
	Pings.auto_step = false
	var blank := Pings.save_state()
	var ears := PingListener3D.new()
	add_child(ears)
	for teller in OS.get_cmdline_user_args():
		var node := PingPythonComponent.new()
		node.file = "res://{FILE}"
		node.python_class = teller
		node.signalled.connect(func(_what, told): print(teller, ": ", told[0]))
		ears.position = Vector3.ZERO
		ears.add_child(node)
		for _step in 4:
			Pings.step(0.1)
		node.free()
		Pings.load_state(blank)
	get_tree().quit()
"""


@pytest.mark.parametrize("name", TELLERS)
def test_in_a_world(world, name):
    told = []
    teller = TELLERS[name]()
    teller.signalled.connect(lambda _, arguments: told.extend(arguments))
    world.add_listener().attach(teller)
    for _ in range(4):
        world.step(0.1)
    assert tuple(told) == teller.story


def test_in_godot(game, transport):
    lines = game.run_script(STAGE, *TELLERS, transport=transport).lines
    expected = [f"{name}: {line}" for name, kind in TELLERS.items() for line in kind.story]
    assert [line for line in lines if line.partition(":")[0] in TELLERS] == expected


def test_a_max_range_of_zero_is_no_limit_in_a_world_either(world, spy):
    heard = spy(world.add_listener(max_range=0), Ping)
    world.emit(Ping(radius=500, position=(400, 0, 0)))
    world.step(0.1)
    assert len(heard.pings) == 1
