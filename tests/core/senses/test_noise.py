"""Background noise takes its level at the listener off each sound."""

import math

import pytest

from pings_py import Ping, Sound, World
from pings_py.testing import Recording, Spy


class Footstep(Sound):
    radius: float = 10.0


def heard(world, ears, ping):
    return [locality.attenuation for each, locality in world.preview(ping) if each is ears]


@pytest.fixture
def world():
    return World()


@pytest.fixture
def ears(world):
    ears = world.add_listener((0, 0, 0), name="Guard")
    ears.on(Ping, lambda ping, locality: None)
    return ears


def test_the_loudest_noise_is_taken_off(world, ears):
    step = Footstep(position=(2, 0, 0))
    world.add_noise((0, 0, 3), radius=4, level=0.8)  # 0.2 at the ears.
    assert heard(world, ears, step) == [pytest.approx(0.6)]
    world.add_noise((0, 0, -5), radius=10, level=0.6)  # 0.3
    world.add_noise((0, 9, 0), radius=9, level=1)
    assert heard(world, ears, step) == [pytest.approx(0.5)]


def test_it_is_measured_at_the_listener_and_not_at_the_sound(world, ears):
    world.add_noise((5, 0, 0), radius=4, level=1)
    assert heard(world, ears, Footstep(position=(5, 0, 0))) == [0.5]


def test_a_masked_sound_is_not_delivered_and_explain_names_the_noise(world, ears):
    spy = Spy(ears)
    world.add_noise((0, 0, 1), radius=4, level=0.8, name="Generator")
    faint, near = (world.emit(Footstep(position=(x, 0, 0))) for x in (5, 1))
    world.step(0.1)
    assert spy.pings == [near]
    why = world.explain(faint, ears)
    assert (why.reason, why.margin) == ("noise", pytest.approx(-0.1))
    assert why.text == (
        "Footstep reached Guard at 0.50, under the noise of Generator, which was 0.60 there."
    )
    assert world.explain(near, ears).text.endswith("The noise of Generator took 0.60 off it.")


def test_explain_knows_the_noises_as_they_were_at_each_pulse(world, ears):
    Spy(ears)
    world.add_noise((0, 0, 0), level=0.1, name="Fan")
    before = world.emit(Footstep(position=(5, 0, 0)))
    world.step(0.1)
    world.add_noise((0, 0, 0), level=0.9, name="Generator")
    after = world.emit(Footstep(position=(5, 0, 0)))
    world.step(0.1)
    for step, name in [(before, "Fan"), (after, "Generator"), (before, "Fan")]:
        assert f"noise of {name}" in world.explain(step, ears).text


def test_it_follows_its_switch_its_place_and_its_removal(world, ears):
    step, noise = Footstep(position=(5, 0, 0)), world.add_noise((0, 0, 0), radius=4, level=0.5)
    assert heard(world, ears, step) == []
    noise.enabled = False
    assert heard(world, ears, step) == [0.5]
    noise.enabled, noise.position = True, (2, 0, 0)
    assert heard(world, ears, step) == [0.25]
    noise.radius = math.inf
    assert heard(world, ears, step) == []
    noise.remove()
    assert heard(world, ears, step) == [0.5]


def test_only_sounds_with_a_place_are_masked(world, ears):
    world.add_noise((0, 0, 0), radius=4, level=1)
    spy, everywhere = Spy(ears), Spy(world.add_listener(radius=math.inf))
    plain, told = world.emit(Ping(position=(0.5, 0, 0))), world.broadcast(Footstep())
    masked = world.emit(Footstep())
    world.step(0.1)
    assert spy.pings == [plain, told]
    assert everywhere.pings == [plain, told, masked]


def test_it_is_taken_off_the_way_round(world, ears):
    world.add_tiles([[1, 0, 1], [1, 1, 1]], origin=(-0.5, -0.5))
    world.add_noise((0, 0, 0), radius=1, level=0.25)
    way = 1 + 2 * math.hypot(0.5, 0.5)
    [left] = heard(world, ears, Footstep(position=(2, 0, 0)))
    assert left == pytest.approx(1 - way / 10 - 0.25, abs=0.005)


def test_a_recording_replays_it(world, ears, tmp_path):
    noise = world.add_noise((0, 0, 0), radius=4, level=0.6)
    world.start_recording(tmp_path / "noise.pings")
    for noise.enabled in (True, False):
        world.emit(Footstep(position=(5, 0, 0)))
        world.step(0.1)
    world.stop_recording()
    recording = Recording(tmp_path / "noise.pings")
    assert recording.replay().matches
    assert recording.replay({"Footstep.radius": 20}).counts["gained"] == 1


@pytest.mark.parametrize("bad", [{"level": 1.5}, {"radius": -1}, {"level": math.nan}])
def test_bad_values_are_named(world, bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        world.add_noise((0, 0, 0), **bad)
