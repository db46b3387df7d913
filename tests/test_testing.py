"""The spy and the assertions that a game's own tests get."""

import pytest

from pings_py import Response, World
from pings_py.testing import Recording, Spy, assert_heard, assert_not_heard
from tests.recordings.support import Alarm, Footstep, Noise, guard, recorded, run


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
