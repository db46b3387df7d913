"""Bad input is an error at the call that names the field, and nothing changes."""

import math

import numpy as np
import pytest

from pings_py import Ping, World, responds_to
from tests.core.support import Noise, at, refused

NAN, INF = math.nan, math.inf
BAD_POSITIONS = [at(NAN), (0, INF, 0), (0, 0, -1e39), (1, 2), (1, 2, 3, 4), "abc", 5, at("1")]
BAD_RADII = [-1, NAN, -INF, "2", None, True, 1j]
BAD_TIMES = [-0.1, NAN, 1e300, 10**400, "1", None]
BAD_FIELDS = {
    "position": [*BAD_POSITIONS, None],
    "radius": BAD_RADII,
    "delay": [*BAD_TIMES, INF],
    "duration": BAD_TIMES,
    "interval": BAD_TIMES,
    "falloff": ["linear", 7],
    "follows_source": [1, "yes"],
    "merges": [None],
    "category": ["", 3, None],
    "priority": [1.5, "high", 2**70],
}


def shrug(ping, locality):
    pass


@pytest.mark.parametrize("field", BAD_FIELDS)
def test_a_bad_field_of_a_ping(yard, field):
    yard.guard("guard")
    for value in BAD_FIELDS[field]:
        with refused(field):
            Noise(**{field: value})
        for ping in (Noise(), yard.emit(Noise())):
            with refused(field):
                setattr(ping, field, value)
            assert getattr(ping, field) == getattr(Noise(), field)
        assert yard.run() == ["guard"]


def test_a_bad_default_of_a_ping_type():
    class Typo(Ping):
        radius: float = -8

    with refused("radius"):
        Typo()


def test_the_schedule_of_a_live_ping_is_fixed(yard):
    ping = yard.emit(Noise())
    with refused("duration"):
        ping.duration = 5
    yard.run()
    assert not ping.is_live


@pytest.mark.parametrize(
    ("field", "values"),
    [
        ("position", BAD_POSITIONS),
        ("radius", BAD_RADII),
        ("enabled", [0, None]),
        ("categories", ["quest", [""], [1], 7]),
        ("parent", ["truck", World().add_anchor()]),
    ],
)
def test_a_bad_field_of_a_listener(yard, field, values):
    ears = yard.guard("guard", 5)
    before = yard.get_stats(), getattr(ears, field)
    for value in values:
        with refused(field):
            yard.add_listener(**{field: value})
        with refused(field):
            setattr(ears, field, value)
    assert (yard.get_stats(), getattr(ears, field)) == before
    yard.emit(Noise())
    assert (yard.run(), yard.localities[0].attenuation) == (["guard"], 0.5)


CALLS = {
    "dt": [lambda yard, _, dt=dt: yard.step(dt) for dt in (*BAD_TIMES, INF)],
    "ping": [
        lambda yard, _: yard.emit(Noise),
        lambda yard, _: yard.broadcast("noise"),
        lambda yard, _: yard.send(None),
    ],
    "source": [
        lambda yard, _: yard.emit(Noise(), World().add_anchor()),
        lambda yard, _: yard.cancel_from(None),
    ],
    "listener": [
        lambda yard, _: yard.send(Noise(), "guard"),
        lambda yard, _: yard.send(Noise(), World().add_listener()),
    ],
    "type": [
        lambda _, ears: ears.on(int, shrug),
        lambda _, ears: ears.on(Noise(), shrug),
        lambda yard, _: yard.get_live("Noise"),
        lambda *_: responds_to(shrug),
        lambda *_: responds_to(),
    ],
    "callable": [
        lambda _, ears: ears.on(Noise, "shrug"),
        lambda _, ears: ears.on(Noise, lambda ping: None),
        lambda _, ears: ears.on(Noise, lambda ping, locality, more: None),
    ],
    "callback": [lambda *_: Noise().ended.connect(shrug)],
    "object": [lambda _, ears: ears.attach(object()), lambda _, ears: ears.attach(Noise)],
    "min_attenuation": [
        lambda _, ears, least=least: ears.on(Noise, shrug, min_attenuation=least)
        for least in (-0.1, 1.1, NAN)
    ],
    "sensitivity": [lambda _, ears: ears.on(Noise, shrug, sensitivity=-1)],
    "ignore_mine": [lambda _, ears: ears.on(Noise, shrug, ignore_mine=True)],
    "other": [
        lambda _, ears: ears.forward_to(ears),
        lambda _, ears: ears.forward_to(None),
        lambda _, ears: ears.forward_to(World().add_listener()),
    ],
    "parent": [lambda _, ears: setattr(ears, "parent", ears)],
    "pulses": [lambda yard, _, most=most: yard.set_budget(most) for most in (-2, 0.5, None)],
    "category": [lambda yard, _: yard.set_budget(0, ""), lambda yard, _: yard.set_budget(0, 1)],
    "point": [lambda *_: Noise().attenuation_at(at(NAN))],
    "listener_radius": [lambda *_: Noise().attenuation_at(at(0), -1)],
    "seed": [lambda *_: World(seed=0.5)],
    "max_live_pings": [lambda *_: World(max_live_pings=0)],
    "max_deliveries": [lambda *_: World(max_deliveries=-1)],
}


@pytest.mark.parametrize("field", CALLS)
def test_a_bad_argument(yard, field):
    ears = yard.guard("guard")
    yard.emit(Noise())
    before = yard.get_stats()
    for call in CALLS[field]:
        with refused(field):
            call(yard, ears)
    assert (yard.get_stats(), yard.time) == (before, 0)
    assert yard.run() == ["guard"]


@pytest.mark.parametrize("types", [Noise, [int], "Noise"])
def test_the_types_of_a_forward_are_a_list_of_ping_types(yard, types):
    with refused("types"):
        yard.add_listener().forward_to(yard.add_listener(), types)
    assert yard.get_stats().forwards == 0


def test_an_object_with_one_bad_handler_is_not_attached_at_all(yard):
    class Guard:
        @responds_to(Noise)
        def hear(self, ping, locality):
            pass

        @responds_to(Noise)
        def peek(self, ping):
            pass

    with refused("peek"):
        yard.add_listener().attach(Guard())
    assert yard.get_stats().handlers == 0


def test_a_removed_listener_cannot_be_used(yard):
    gone = yard.guard("gone")
    gone.remove()
    gone.remove()
    for call in (
        lambda: gone.on(Noise, shrug),
        lambda: yard.emit(Noise(), gone),
        lambda: yard.send(Noise(), gone),
        lambda: yard.add_anchor(parent=gone),
    ):
        with refused("gone has been removed"):
            call()


def test_a_step_past_the_end_of_the_clock_changes_nothing(yard):
    yard.guard("guard")
    yard.run(4, 1e9)
    yard.emit(Noise())
    with refused("dt"):
        yard.step(1e9)
    assert (yard.time, yard.run(1, 0)) == (4e9, ["guard"])


def test_numpy_values_are_welcome_and_are_copied(yard):
    place = np.array([3, 4, 0])
    yard.guard("guard")
    yard.emit(Noise(position=place, radius=np.float32(10), priority=np.int64(1)))
    place[:] = 99
    yard.step(np.float64(0.1))
    assert yard.localities[0].distance == 5
