"""In random levels, the way through portals is the one that trying them all finds."""

import math
import random
from collections import defaultdict
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pings_py import Falloff
from pings_py.core.senses.rooms import loudest_ways, ways, zones
from pings_py.core.tables.entities import Rooms
from pings_py.protocol.commands import PutRooms
from tests.core.support import Noise, Yard, seeded

CURVES = {
    Falloff.LINEAR: lambda x: 1 - x,
    Falloff.SMOOTH: lambda x: 1 - 3 * x**2 + 2 * x**3,
    Falloff.INVERSE_SQUARE: lambda x: (1 - x**2) / (1 + 25 * x**2),
    Falloff.CONSTANT: lambda _: 1,
}
# With no depth everything lies in a line, and many ways are equally short.
LEVELS = {"seed": st.integers(0, 2**32), "depth": st.sampled_from([0, 2, 8])}


class Way(NamedTuple):
    length: float
    passing: float
    origin: tuple


class Level(Yard):
    def __init__(self, seed, depth):
        super().__init__()
        dice = self.dice = random.Random(seed)
        self.depth, self.rooms, self.portals = depth, [], {}
        for _ in range(5):
            self.build_room()
        for _ in range(dice.randint(4, 14)):
            self.build_portal()
        self.guards = [
            self.sensor(
                f"guard {index}",
                self.place(),
                radius=dice.choice([0, 0, 1.5, 20]),
                max_range=dice.choice([math.inf, math.inf, 17.3]),
            )
            for index in range(8)
        ]

    def place(self):
        across = self.dice.randint(-4 * self.depth, 4 * self.depth)
        return (self.dice.randint(-48, 48) / 4, 0, across / 4)

    def build_room(self):
        size = (self.dice.randint(3, 12), 2, self.dice.randint(6, 16))
        self.rooms.append(self.add_room(self.place(), size))

    def build_portal(self):
        pick, ends = self.dice.choice, self.dice.sample([None, *self.rooms], 2)
        losses = {"open_loss": pick([0, 0, 0.1, 0.3]), "shut_loss": pick([0.8, 1])}
        portal = self.add_portal(self.place(), *ends, openness=pick([0, 0.5, 1, 1]), **losses)
        self.portals[portal] = ends

    def rebuild(self):
        """A few changes of every kind, which the indexes must follow."""
        pick = self.dice.choice
        pick(self.rooms).position = self.place()
        pick(list(self.portals)).position = self.place()
        pick(list(self.portals)).openness = pick([0, 0.5, 1])
        if pick([True, False]):
            self.rooms.pop(self.dice.randrange(5)).remove()
            self.portals.pop(gone := pick(list(self.portals)))
            gone.remove()
            self.build_room()
            self.build_portal()

    def voices(self):
        radii = self.dice.choices([12.1, 30.1, 200, math.inf], k=4)
        return [
            {"position": self.place(), "radius": radius, "falloff": falloff}
            for radius, falloff in zip(radii, CURVES, strict=True)
        ]

    def listen(self, voices):
        """(ping, guard, locality or None) for every pair."""
        pings = [self.emit(Noise(through_portals=True, **voice)) for voice in voices]
        self.run()
        log = dict(zip(zip(self.pings, self.heard, strict=True), self.localities, strict=True))
        return [(ping, ears, log.get((ping, ears.name))) for ping in pings for ears in self.guards]

    def room_round(self, place):
        def holds(room):
            sides = zip(place, room.position, room.size, strict=True)
            return all(abs(value - centre) <= side / 2 for value, centre, side in sides)

        return min(filter(holds, self.rooms), key=lambda room: math.prod(room.size), default=None)

    def all_ways(self, start, end):
        """Those that are in no room twice."""
        goal, exits = self.room_round(end), defaultdict(list)
        for portal, named in self.portals.items():
            one, other = (room if room in self.rooms else None for room in named)
            loss = portal.shut_loss + (portal.open_loss - portal.shut_loss) * portal.openness
            if loss < 1:
                exits[one].append((portal.position, 1 - loss, other))
                exits[other].append((portal.position, 1 - loss, one))

        def onward(length, passing, here, visited):
            if visited[-1] is goal:
                yield Way(length + math.dist(here, end), passing, here)
                return
            for there, share, beyond in exits[visited[-1]]:
                if beyond not in visited:
                    further = length + math.dist(here, there)
                    yield from onward(further, passing * share, there, [*visited, beyond])

        return list(onward(0, 1, start, [self.room_round(start)]))


def check(level, *, by_loudness):
    for ping, ears, locality in level.listen(level.voices()):
        # Radii are stored as float32, which shows in an attenuation near 0.
        reach = min(float(np.float32(ping.radius)) + ears.radius, float(np.float32(ears.max_range)))
        every = level.all_ways(ping.position, ears.position)
        heard = {
            way: CURVES[ping.falloff](way.length / reach) * way.passing
            for way in every
            if way.length <= reach
        }
        assert bool(locality) == bool(heard)
        if locality:
            floor = max(heard.values()) * (1 - 1e-6) if by_loudness else 0
            best = [way for way in heard if heard[way] >= floor]
            assert locality.distance == pytest.approx(min(best).length)
            assert (locality.origin, pytest.approx(locality.attenuation)) in [
                (way.origin, heard[way]) for way in best if way.length < min(best).length + 1e-6
            ]
        elif math.dist(ping.position, ears.position) <= reach:
            explanation = level.explain(ping, ears)
            margin = pytest.approx(reach - min(every).length) if every else None
            assert (explanation.reason, explanation.margin) == ("rooms", margin)


@seeded(40)
@given(**LEVELS, is_crowded=st.booleans())
def test_the_loudest_way_wins(seed, depth, is_crowded):
    with pytest.MonkeyPatch.context() as patch:
        if is_crowded:  # Take the paths that are there for large levels.
            patch.setattr(ways, "_FEW_DOORS", 1)
            patch.setattr(loudest_ways, "_SPARE_WAYS", -99)
        level = Level(seed, depth)
        for _ in range(3):
            check(level, by_loudness=True)
            level.rebuild()


@seeded(12)
@given(**LEVELS)
def test_under_the_rule_of_old_recordings_the_shortest_wins(seed, depth):
    level = Level(seed, depth)
    level._host.engine.state.scene.has_old_room_rules = True
    for _ in range(2):
        check(level, by_loudness=False)
        level.rebuild()


@seeded(30)
@given(**LEVELS)
def test_opening_a_door_never_makes_anything_quieter(seed, depth):
    level = Level(seed, depth)
    voices = level.voices()

    def loudness():
        return np.array([how.attenuation if how else -1 for *_, how in level.listen(voices)])

    before = loudness()
    for portal in level.dice.choices(list(level.portals), k=8):
        portal.openness = min(portal.openness + level.dice.choice([0.1, 1]), 1)
        after = loudness()
        assert (after >= before - 1e-7).all()
        before = after


@pytest.mark.parametrize("seed", range(4))
def test_the_index_finds_rooms_of_any_size_turn_and_skew_and_those_with_no_height(seed):
    dice, count = np.random.default_rng(seed), 60
    turns = np.linalg.qr(dice.normal(size=(count, 3, 3)))[0]
    turns[::4] = np.eye(3)
    turns[1::4] += dice.normal(size=(count // 4, 3, 3)) / 3
    sides = np.exp(dice.uniform(-1, 3, (count, 3))) * (dice.random((count, 3)) > 0.1)
    halves = (turns * sides[..., None]).astype(np.float32)
    centres = dice.uniform(-30, 30, (count, 3)).astype(np.float32)
    ids = np.arange(1, count + 1) << 24 | np.arange(count)
    columns = dict(zip(("half_x", "half_y", "half_z"), halves.swapaxes(0, 1), strict=True))
    rooms, index = Rooms.empty(), zones.Zones()
    index.update(rooms, rooms.put(PutRooms(id=ids, centre=centres, **columns)))
    points = dice.uniform(-40, 40, (2000, 3)).astype(np.float32)

    halves = halves.astype(float)
    squares = (halves**2).sum(axis=2)
    along = np.einsum("prk,rsk->prs", points[:, None].astype(float) - centres, halves)
    inside = (np.abs(along) <= squares).all(axis=2)
    volumes = np.where(inside, np.where(squares > 0, squares, 1).prod(axis=1), np.inf)
    expected = np.where(inside.any(axis=1), ids[volumes.argmin(axis=1)], -1)
    assert len(set(expected)) > 20
    assert [index.at(*point, 0, False) for point in points.tolist()] == expected.tolist()
