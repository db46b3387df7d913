"""What a game's own tests get."""

import re
import sys
import tomllib

import pytest

from pings_py import Response, World
from pings_py.testing import Recording, Spy, assert_heard, assert_not_heard
from tests.cli import support
from tests.godot.harness.game import ROOT
from tests.recordings.support import Alarm, Footstep, Noise, guard, record_a_walk, recorded, run

FAILING_TEST = """
def test_fails(world, spy):
    ears = world.add_listener((10.4, 0, 0), name="Guard3")
    spy(ears)
    step = world.emit(Footstep())
    world.step(1 / 60)
    assert_heard(world, step, ears)
"""


def test_the_examples_in_the_docs_pass_and_a_failure_is_the_explanation(tmp_path):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/testing.md").read_text(), re.DOTALL)
    (tmp_path / "tests/recordings").mkdir(parents=True)
    (tmp_path / "tests/test_game.py").write_text("\n".join([*examples, FAILING_TEST]))
    record_a_walk(tmp_path / "tests/recordings/walk.pings")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]

    result = support.run(
        *(sys.executable, "-m", "pytest", "-p", project["entry-points"]["pytest11"]["pings"]),
        cwd=tmp_path,
        PYTHONPATH=ROOT,
        PYTEST_DISABLE_PLUGIN_AUTOLOAD=1,
        PYTEST_ADDOPTS=None,
    )
    assert "1 failed, 2 passed" in result.stdout, result.stdout + result.stderr
    assert "AssertionError: Guard3 was 2.4 m out of range of Footstep" in result.stdout
    assert "testing.py" not in result.stdout


def test_a_spy_notes_its_type_and_answers_as_told():
    world = World()
    spy = Spy(world.add_listener((4, 0, 0)), Noise, Response.SOFT_ACKNOWLEDGE)
    step = world.emit(Footstep(duration=10))
    world.emit(Alarm())
    run(world)
    spy.response = Response.ACKNOWLEDGE
    run(world, 3)
    assert (spy.count, spy.pings, spy.times) == (2, [step, step], [0.25, 0.5])
    assert [each.attenuation for each in spy.localities] == [0.5, 0.5]


@pytest.mark.parametrize("from_file", [False, True])
def test_a_ping_was_heard_even_if_its_latest_pulse_was_not(tmp_path, from_file):
    with recorded(tmp_path / "game") as world:
        leaver, far = guard(world, "Leaver", 1), guard(world, "Far", 30)
        ping = world.emit(Noise(duration=1))
        run(world)
        leaver.position = (20, 0, 0)
        run(world, 5)
    if from_file:
        world, ping, leaver, far = Recording(tmp_path / "game"), 1, "Leaver", "Far"

    assert_heard(world, ping, leaver)
    with pytest.raises(AssertionError, match=r"Leaver got Noise at a distance of 1\.0 m"):
        assert_not_heard(world, ping, leaver)
    assert_not_heard(world, ping, far, reason="range")
    with pytest.raises(AssertionError, match="The reason is 'range', not 'wall': Far was 22"):
        assert_not_heard(world, ping, far, reason="wall")
    with pytest.raises(AssertionError, match=r"Far was 22\.0 m out of range"):
        assert_heard(world, ping, far)


@pytest.mark.parametrize(("history", "words"), [(False, "History is off"), (True, "has lost")])
def test_what_history_cannot_tell_fails_both_ways(monkeypatch, history, words):
    monkeypatch.setattr("pings_py.core.state.history._MOST_EVENTS", 4)
    world = World(history=history)
    ears, ping = guard(world, "Guard", 1, Response.ACKNOWLEDGE), world.emit(Noise(duration=9))
    run(world, 10)
    for check in (assert_heard, assert_not_heard):
        with pytest.raises(AssertionError, match=words):
            check(world, ping, ears)


def test_arguments_in_the_wrong_order_are_refused():
    world = World()
    with pytest.raises(TypeError, match="a World, a Ping and a Listener"):
        assert_not_heard(world, guard(world, "Guard", 1), world.emit(Noise()))
