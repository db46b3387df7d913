"""The very files that test_python_components.gd puts on nodes, with no Godot."""

import importlib
from pathlib import Path

import pytest

from pings_py.testing import Spy


def test_the_porter_wakes_answers_rings_and_walks(world, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "addon/support/python")
    porter = importlib.import_module("porter")
    lodge = world.add_activator()
    world.add_listener(parent=lodge).attach(brain := porter.Porter())
    signals = []
    brain.signalled.connect(lambda name, arguments: signals.append((name, *arguments)))
    bells = Spy(world.add_listener((30, 0, 0)), porter.Bell)
    world.emit(porter.KnockPing(times=2, names=["Ann"], position=(0.5, 0, 0), duration=9))
    for _ in range(30):
        world.step(0.1)
    assert [each for each in signals if each[0] == "heard"] == [("heard", 2, ["Ann"], 0.5)]
    assert [bell.peals for bell in bells.pings] == [4]
    assert lodge.position[0] == pytest.approx(0.1 * signals.count(("stepped",)))
    assert 9 <= signals.count(("stepped",)) <= 10
