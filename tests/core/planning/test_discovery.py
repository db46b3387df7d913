"""Discovery gives exactly what a loop over all pairs gives."""

import math
import random

import numpy as np
import pytest

from pings_py import Ping, World
from pings_py.core.planning import planner
from pings_py.core.senses.falloff import InSameWorld
from pings_py.core.tables.grid import Spheres, find_near
from tests.core.reference import attenuation, single


class Other(Ping):
    pass


def cloud(rng, count, size, radii, centre=(0, 0, 0)):
    """Spheres, as (position, radius), spread through a box."""
    return [
        (
            [mid + rng.uniform(-side, side) / 2 for mid, side in zip(centre, size, strict=True)],
            rng.choice(radii),
        )
        for _ in range(count)
    ]


def lattice(side, radii, spacing=1, offset=0):
    places = [(offset + x * spacing, 0, z * spacing) for x in range(side) for z in range(side)]
    return [(place, radii[index % len(radii)]) for index, place in enumerate(places)]


def town(rng, listener_radii, ping_radii, size=(100, 0, 100), centre=(0, 0, 0)):
    return cloud(rng, 700, size, listener_radii, centre), cloud(rng, 50, size, ping_radii, centre)


def together(*scenes):
    return tuple([each for scene in scenes for each in scene[part]] for part in (0, 1))


def outliers():
    far = [sign * 10.0**power for power in (6, 9, 15, 25, 38) for sign in (1, -1)]
    places = [place for x in far for place in ((x, 0, 0), (0, x, 3), (x, x, -x))]
    return [(place, 1) for place in places], [(place, r) for place in places for r in (8, 2e38)]


def on_the_boundary():
    """3-4-5 triangles put listeners exactly at the reach, and the next float32 just beyond."""
    listeners = lattice(30, [0, 1, 2], offset=1000)
    return listeners, lattice(8, [3, 4, 5, 5 - 2**-21, 13], spacing=4, offset=1000)


SCENES = {
    "even": lambda rng: town(rng, [1], [8]),
    "mixed radii": lambda rng: town(rng, [0, 0.01, 0.5, 1, 7, 30], [0, 0.1, 2, 9, 40, 300]),
    "infinite radii": lambda rng: town(rng, [1] * 30 + [math.inf], [8] * 9 + [math.inf]),
    "one huge listener": lambda rng: together(town(rng, [1], [8]), ([((900, 0, 0), 901)], [])),
    "tall tower": lambda rng: town(rng, [1], [8], size=(4, 2000, 4)),
    "cube": lambda rng: town(rng, [0.5, 2], [6, 11], size=(50, 50, 50)),
    "sparse cube": lambda rng: together(
        *(town(rng, [0.1], [2], (9, 9, 9), (at, -at, at)) for at in (0, 4000))
    ),
    "two distant towns": lambda rng: together(
        town(rng, [1], [8]), town(rng, [1], [8], centre=(3e7, 0, -5e6))
    ),
    "far outliers": lambda rng: together(town(rng, [1], [8]), outliers()),
    "tiny": lambda rng: town(rng, [0, 1e-30], [1e-29], size=(1e-28, 0, 1e-28)),
    "exact boundaries": lambda _: on_the_boundary(),
    "many ties": lambda _: (lattice(12, [1]) * 5, lattice(7, [2], spacing=1.5)),
    "all in one spot": lambda _: ([((1, 2, 3), 0)] * 400, [((1, 2, 3), 0), ((1, 2, 4), 1)] * 9),
    "radius zero": lambda _: (lattice(30, [0]), lattice(9, [0], spacing=1.5)),
}


def by_plain_loop(listeners, pings):
    listeners = [([*map(single, place)], single(radius)) for place, radius in listeners]
    log = []
    for number, (centre, ping_radius) in enumerate(pings):
        (x, y, z), ping_radius = map(single, centre), single(ping_radius)  # noqa: PLW2901
        hearers = []
        for index, ((a, b, c), radius) in enumerate(listeners):
            squared = (a - x) * (a - x) + (b - y) * (b - y) + (c - z) * (c - z)
            distance, reach = math.sqrt(squared), ping_radius + radius
            if distance <= reach:
                nearness = math.inf if radius == math.inf else squared
                hearers.append((nearness, index, squared, attenuation(distance, reach)))
        log += [(number, *hearer[1:]) for hearer in sorted(hearers)]
    return log


class Field:
    def __init__(self, listeners):
        self.world = World()
        self.ears = [self.world.add_listener(place, radius) for place, radius in listeners]
        self.numbers, self.log = {}, []
        for index, ears in enumerate(self.ears):
            ears.on(Ping, lambda ping, locality, index=index: self.note(ping, index, locality))

    def note(self, ping, index, locality):
        self.log.append((self.numbers[ping], index, *locality[:2]))

    def pulse(self, pings, kinds=(Ping,)):
        self.log = []
        for number, (place, radius) in enumerate(pings):
            ping = kinds[number % len(kinds)](position=place, radius=radius)
            self.numbers[self.world.emit(ping)] = number
        self.world.step(0.1)
        return self.log


def count_calls(monkeypatch, owner, name):
    calls, original = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: calls.append(name) or original(*given))
    return calls


@pytest.mark.parametrize("name", SCENES)
def test_a_scene_matches_the_plain_loop(name):
    listeners, pings = SCENES[name](random.Random(name))
    expected = by_plain_loop(listeners, pings)
    assert len(expected) >= 20
    assert Field(listeners).pulse(pings) == expected


@pytest.mark.parametrize("name", ["mixed radii", "infinite radii", "many ties"])
def test_small_batches_of_two_types_change_nothing(name, monkeypatch):
    listeners, pings = SCENES[name](random.Random(name))
    monkeypatch.setattr(planner, "_BATCH_ROWS", 100)
    batches = count_calls(monkeypatch, InSameWorld, "passes")
    assert Field(listeners).pulse(pings, (Ping, Other, Ping)) == by_plain_loop(listeners, pings)
    assert len(batches) > 3


def test_the_index_follows_moves_and_new_radii():
    rng = random.Random(1)
    listeners, pings = town(rng, [1], [8])
    field = Field(listeners)
    for change in ("nothing", "position", "nothing", "radius", "position"):
        for index in rng.sample(range(len(listeners)), 40):
            (place, radius), ears = cloud(rng, 1, (160, 9, 160), [0, 25])[0], field.ears[index]
            if change != "nothing":
                setattr(ears, change, place if change == "position" else radius)
            listeners[index] = (ears.position, ears.radius)
        assert field.pulse(pings) == by_plain_loop(listeners, pings)


def walk(field, listeners, headings):
    for index, ears in enumerate(field.ears):
        ears.position = [at + by for at, by in zip(ears.position, headings[index], strict=True)]
        listeners[index] = (ears.position, ears.radius)


@pytest.mark.parametrize("name", ["even", "cube", "tall tower", "exact boundaries"])
def test_nobody_is_missed_while_listeners_walk(name):
    rng = random.Random(name)
    listeners, pings = SCENES[name](rng)
    field = Field(listeners)
    field.pulse(pings)
    headings = [[rng.choice([-0.25, 0, 0.25]) for _ in "xyz"] for _ in listeners]
    for _ in range(10):
        walk(field, listeners, headings)
        assert field.pulse(pings) == by_plain_loop(listeners, pings)


@pytest.mark.parametrize("away", [60, 1e29, 3e38, math.nan])
def test_one_listener_who_leaves_and_returns_is_found_in_both_places(away):
    indices, radii = np.arange(900), np.full(8, 2.0)
    spheres = Spheres(indices, indices, np.zeros(900))
    places = np.array([place for place, _ in lattice(30, [0])], np.float32)
    for version, x in enumerate([0, away, away, 0, -away, away, 0]):
        places[0] = x
        centres = np.nan_to_num(places[:8])
        _, found, _ = find_near([spheres] * 8, places, version, centres, radii, 0, 10_000)
        assert (0 in found) == (not math.isnan(x))
        assert set(range(1, 10)) <= set(found)


@pytest.mark.parametrize("radius", [math.nan, -1.0, -math.inf, 1e308])
def test_a_damaged_pulse_finds_each_sphere_once_at_most(radius):
    indices = np.arange(900)
    places = np.array([place for place, _ in lattice(30, [0])], np.float32)
    centres = np.array([(1, 0, 1), (math.nan, 0, 0), (math.inf, -math.inf, 0)], np.float32)
    spheres = [Spheres(indices, indices, np.ones(900))] * 3
    pulse, found, end = find_near(spheres, places, 0, centres, np.full(3, radius), 0, 10_000)
    assert end == 3
    assert len(set(zip(pulse, found, strict=True))) == len(found)


def test_distances_that_differ_in_their_last_bits_are_still_in_order():
    listeners = [((4096, 2.0**-13 * offset, 0), 0) for offset in range(300, 0, -1)]
    pings = [((0, 0, 0), 5000)] * 12
    log = Field(listeners).pulse(pings)
    assert log == by_plain_loop(listeners, pings)
    assert [entry[1] for entry in log[:300]] == list(range(299, -1, -1))
