"""A sense's `min_attenuation`: what lets a thief slip away in the dark."""

import pytest

from pings_py import Falloff, Sense
from tests.core.minds.support import Footstep, Glow, Noise, make, run, scene


def test_a_faint_glimpse_gives_no_place_and_renews_no_hold():
    world, guard, thief = scene([Sense(Glow, rate=1, min_attenuation=0.2)])
    make(world, Glow(falloff=Falloff.LINEAR), thief)
    run(world, 0.4)
    thief.position = (9, 0, 0)  # Seen at 0.1, where it was 0.9.
    run(world, 2)
    assert guard.mind.strongest.position == (1, 0, 0)
    assert guard.mind.awareness == pytest.approx(0.9 * 0.5)
    run(world, 8)
    assert guard.mind.get_traces() == []


def test_a_pulse_too_faint_for_its_own_sense_goes_to_no_other():
    senses = [Sense(Noise, gain=0.5), Sense(Footstep, gain=0.1, min_attenuation=0.95)]
    world, guard, thief = scene(senses)
    make(world, Footstep(falloff=Falloff.LINEAR), thief)
    assert guard.mind.awareness == 0


def test_it_is_a_share():
    with pytest.raises(ValueError, match="min_attenuation"):
        Sense(Noise, gain=1, min_attenuation=2)
