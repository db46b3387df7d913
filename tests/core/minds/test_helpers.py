"""What `pings_py.testing` has for a guard's tests."""

import pytest

from pings_py.testing import assert_stays, seconds_until
from tests.core.minds.support import Glow, make, scene


def test_seconds_until_gives_the_time_to_a_stage_even_one_that_is_passed_in_a_step():
    world, guard, thief = scene()
    glow = make(world, Glow(), thief)
    assert seconds_until(world, guard.mind, "suspicious", dt=0.6) == pytest.approx(0.6)
    assert seconds_until(world, guard.mind, "searching") == 0
    assert seconds_until(world, guard.mind, "alerted") == pytest.approx(0.4)
    glow.cancel()
    assert_stays(world, guard.mind, "alerted", 29, dt=1)
    assert seconds_until(world, guard.mind, "", dt=0.5) == pytest.approx(27.5)


def test_a_failure_says_what_kept_him_from_sensing():
    world, guard, thief = scene()
    thief.position = (12, 0, 0)
    world.emit(Glow(), thief)
    with pytest.raises(AssertionError, match=r"(?s)within 1 s.*of nothing.*2\.0 m out of range"):
        seconds_until(world, guard.mind, "alerted", within=1, dt=0.5)
    thief.position = (2, 0, 0)
    with pytest.raises(AssertionError, match=r'(?s)"suspicious" after 0\.40 s.*Raised by Glow'):
        assert_stays(world, guard.mind, "", 5, dt=0.1)


def test_a_misspelt_stage_and_a_step_of_no_time_are_refused():
    world, guard, _ = scene()
    with pytest.raises(ValueError, match='one of "", "suspicious"'):
        assert_stays(world, guard.mind, "calm", 1)
    with pytest.raises(ValueError, match="dt must be above 0"):
        seconds_until(world, guard.mind, "alerted", dt=0)
