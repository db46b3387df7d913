"""The search for ways through doors, outwards from a pulse and no further than its reach.

Which way is the loudest depends on the listener's reach and on how far it goes on, so each door
keeps every way that no other beats in both length and transmission.
"""

import math
from collections.abc import Iterable
from heapq import heappop, heappush
from typing import Protocol, Self, TypeAlias

from ....protocol.typed import Bool, Int, native, sqrt
from ..falloff import attenuate

# What each door adds to the cost of a way, which is otherwise its length. Doors along a corridor
# lie in a line, and without it rounding could lead a way through one that the sound only passes.
TOLL = 1e-7
_TOLL: float = TOLL
# What is louder by less than this factor is as loud: a product depends on its order by rounding.
_AS_LOUD: float = 1 + 1e-9
# In a zone with more doors, such as the outside of a town, only those worth trying are tried.
_FEW_DOORS = 32
# A way is compared with this many of those that came into its zone before it.
_FIRST_ENTRIES: Int = 8
# A length is summed in two orders, which may round differently.
_MARGIN: float = 1 + 1e-9
# Factors of Veltkamp's splitting, which keeps a float's leading bits.
_TO_32_BITS: float = 2.0**21 + 1
_TO_44_BITS: float = 2.0**9 + 1

Point: TypeAlias = tuple[float, float, float]


@native
def _length(x: float, y: float, z: float) -> float:
    """Not math.hypot, whose rounding isn't that of every Python."""
    return sqrt(x * x + y * y + z * z)


def distance(start: Point, end: Point) -> float:
    return _length(end[0] - start[0], end[1] - start[1], end[2] - start[2])


@native
class Door:
    """A portal, as seen from one of its sides."""

    id: int
    position: Point
    passing: float
    beyond: int
    x: float
    y: float
    z: float

    def __init__(self, portal: int, position: Point, passing: float, beyond: int) -> None:
        self.id, self.position, self.passing, self.beyond = portal, position, passing, beyond
        self.x, self.y, self.z = position

    @native
    def distance_to(self, other: "Door") -> float:
        return _length(other.x - self.x, other.y - self.y, other.z - self.z)


class Level(Protocol):
    of_zone: dict[int, dict[int, Door]]

    def near(self, zone: int, centre: Point, reach: float) -> list[Door]: ...


@native
class Way:
    """Up to its last door. Ways sort by value alone, so the order of doors decides nothing."""

    door: Door
    transmission: float
    first: float
    """The length of the first leg, and then the sum of the others."""
    others: float
    tolls: float
    cost: float
    key: float
    then: float

    def __init__(self, door: Door) -> None:
        self.door, self.transmission = door, 1.0
        self.first = self.others = self.tolls = self.cost = self.key = self.then = 0.0

    def __lt__(self, other: "Way") -> bool:
        if self.key != other.key:
            return self.key < other.key
        if self.then != other.then:
            return self.then < other.then
        return self.cost < other.cost if self.cost != other.cost else self.rank() < other.rank()

    @native
    def rank(self) -> tuple[float, ...]:
        return self.door.id, self.transmission, self.door.beyond, self.first, self.others

    @native
    def last_leg(self, x: float, y: float, z: float) -> float:
        return _length(x - self.door.x, y - self.door.y, z - self.door.z)

    @native
    def length_with(self, last_leg: float) -> float:
        """In the order of the sum in shortest_ways.py, so that one way has one length."""
        return self.others + self.first + last_leg


@native
class _Tried:
    """One of a zone's many doors, with the latest way that was tried to it."""

    door: Door
    cost: float
    transmission: float

    def __init__(self, door: Door) -> None:
        self.door, self.cost, self.transmission = door, math.inf, 0.0


@native
class Search:
    """Yields the ways that may be, or begin, the loudest to some point, cheapest first.

    With `clearest`, length only breaks ties: the ways come in order of transmission, each door
    keeps one, and it may be of any length while it stays within `reach` of the centre. Without
    `has_losses`, every door lets everything through.
    """

    to_beat: dict[int, float]
    """By door, the transmission that a way must exceed. One that crossed it the other way counts
    too, for it was on this side earlier still."""
    _level: Level
    _start: Door
    _reach: float
    _clearest: Bool
    _has_losses: Bool
    _waiting: list[Way]
    _entries: dict[int, list[Way]]
    _crowds: dict[int, list[_Tried]]

    def __init__(
        self,
        level: Level,
        zone: int,
        centre: Point,
        reach: float,
        clearest: Bool = False,
        has_losses: Bool = True,
    ) -> None:
        self._level, self._start, self._reach = level, Door(0, centre, 1.0, zone), reach * _MARGIN
        self._clearest, self._has_losses = clearest, has_losses
        self._waiting = [Way(self._start)]
        self.to_beat, self._entries, self._crowds = {}, {}, {}

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Way:
        while self._waiting:
            way: Way = heappop(self._waiting)
            if self._beats(way.door, way.transmission):
                self.to_beat[way.door.id] = way.transmission * _AS_LOUD
                if self._enters(way):
                    self._go_on(way)
                    return way
        raise StopIteration

    @native
    def _beats(self, door: Door, transmission: float) -> Bool:
        return transmission > (float(self.to_beat[door.id]) if door.id in self.to_beat else 0.0)

    @native
    def _enters(self, way: Way) -> Bool:
        """False if a way that came in earlier passes this door louder and sooner."""
        if way.door.beyond not in self._entries:
            self._entries[way.door.beyond] = []
        entries = self._entries[way.door.beyond]
        earlier: Way
        for earlier in entries:
            if (
                way.transmission <= earlier.transmission * _AS_LOUD
                and earlier.cost + earlier.door.distance_to(way.door) < way.cost - _TOLL / 2
            ):
                return False
        if len(entries) < _FIRST_ENTRIES:
            entries.append(way)
        return True

    @native
    def _go_on(self, way: Way) -> None:
        is_first = way.door is self._start
        door: Door
        for door in self._exits(way):
            transmission = way.transmission * door.passing if self._has_losses else 1.0
            leg = way.door.distance_to(door)
            first, others = (leg if is_first else way.first), (0 if is_first else way.others + leg)
            is_near = first + others <= self._reach or (
                self._clearest and self._start.distance_to(door) <= self._reach
            )
            if is_near and self._beats(door, transmission):
                onward: Way = Way(door)
                onward.transmission, onward.first, onward.others = transmission, first, others
                onward.tolls = way.tolls + _TOLL
                onward.cost = first + others + onward.tolls
                self._queue(onward)

    @native
    def _queue(self, way: Way) -> None:
        # The first key is rounded, or its last bits would decide in place of the next.
        if self._clearest:
            scaled = way.transmission * _TO_32_BITS
            way.key = (scaled - way.transmission) - scaled
        else:
            scaled = way.cost * _TO_44_BITS
            way.key, way.then = scaled - (scaled - way.cost), -way.transmission
        heappush(self._waiting, way)

    @native
    def _exits(self, way: Way) -> Iterable[Door]:
        zone = way.door.beyond
        doors = self._level.of_zone.get(zone, {})
        if len(doors) <= _FEW_DOORS:
            return doors.values()
        if zone not in self._crowds:
            near = self._level.near(zone, self._start.position, self._reach)
            self._crowds[zone] = list(map(_Tried, near))
        furthest: float = math.inf if self._clearest else self._reach - way.first - way.others
        worthy = []
        tried: _Tried
        for tried in self._crowds[zone]:
            leg = way.door.distance_to(tried.door)
            is_unbeaten = leg + way.cost < tried.cost or way.transmission > tried.transmission
            if is_unbeaten and leg <= furthest:
                tried.cost, tried.transmission = leg + way.cost, way.transmission
                worthy.append(tried.door)
        return worthy


@native
def falloff_over(length: float, reach: float, falloff: int) -> float:
    # A curve may round to just under 0 at its end.
    return max(float(attenuate(min(length, reach), reach, falloff)), 0.0)


def loudest_of(
    ways: list[Way], place: Point, reach: float, falloff: int
) -> tuple[float, float, Point] | None:
    """The length, transmission and last door of the loudest to a place, if one is within reach.

    Of equally loud ways the shorter wins, and then that with the older last door.
    """
    x, y, z = float(place[0]), float(place[1]), float(place[2])
    offers, loudest = [], 0.0
    way: Way
    for way in ways:
        if way.length_with(leg := way.last_leg(x, y, z)) <= reach:
            loudness = falloff_over(way.cost + leg, reach, falloff) * way.transmission
            loudest = max(loudest, loudness)
            offers.append((way, leg, loudness))
    best = least = None
    for way, leg, loudness in offers:
        rank = (way.cost + leg, way.door.id)
        if loudness * _AS_LOUD >= loudest and (least is None or rank < least):
            best, least = (way.length_with(leg), way.transmission, way.door.position), rank
    return best


def shortest_length(level: Level, start: int, centre: Point, goal: int, place: Point) -> float:
    """Of the ways from a point in one zone to a point in another, or infinity if there is none."""
    shortest: float = math.inf
    way: Way
    for way in Search(level, start, centre, math.inf, has_losses=False):
        if way.first + way.others > shortest:
            break
        if way.door.beyond == goal:
            shortest = min(shortest, way.length_with(way.last_leg(place[0], place[1], place[2])))
    return shortest
