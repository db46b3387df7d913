"""The search for ways through doors, outwards from a pulse and no further than its reach.

Which way is the loudest depends on the listener's reach and on how far it goes on, so each door
keeps every way that no other beats in both length and transmission.
"""

import math
from collections.abc import Iterable
from heapq import heappop, heappush

from ....protocol.typed import Bool, Int, native
from .doors import Door, Doors, Place

# What each door adds to the cost of a way, which is otherwise its length. Doors along a corridor
# lie in a line, and without it rounding could lead a way through one that the sound only passes.
TOLL = 1e-7
_TOLL: float = TOLL
# What is louder by less than this factor is as loud: a product depends on its order by rounding.
AS_LOUD = 1 + 1e-9
_AS_LOUD: float = AS_LOUD
# In a zone with more doors, such as the outside of a town, only those worth trying are tried.
_FEW_DOORS = 32
# A way is compared with this many of those that came into its zone before it.
_FIRST_ENTRIES: Int = 8
# A length is summed in two orders, which may round differently.
_MARGIN: float = 1 + 1e-9
_INFINITY: float = math.inf
# Factors of Veltkamp's splitting, which keeps a float's leading bits.
_TO_32_BITS: float = 2.0**21 + 1
_TO_44_BITS: float = 2.0**9 + 1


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
        return self.door.id, self.transmission, self.door.zone, self.first, self.others

    @native
    def length_to(self, place: Place) -> float:
        """In the order of the sum in shortest_ways.py, so that one way has one length."""
        return self.others + self.first + self.door.distance_to(place)


@native
class _Tried:
    """One of a zone's many doors, with the latest way that was tried to it."""

    door: Door
    cost: float
    transmission: float

    def __init__(self, door: Door) -> None:
        self.door, self.cost, self.transmission = door, _INFINITY, 0.0


@native
class Search:
    """Finds the ways that may be, or begin, the loudest to some point, cheapest first.

    With `clearest`, length only breaks ties: the ways come in order of transmission, each door
    keeps one, and it may be of any length while it stays within `reach` of the centre. Without
    `has_losses`, every door lets everything through.
    """

    to_beat: dict[int, float]
    """By door, the transmission that a way must exceed. One that crossed it the other way counts
    too, for it was on this side earlier still."""
    _doors: Doors
    _start: Door
    _reach: float
    _clearest: Bool
    _has_losses: Bool
    _waiting: list[Way]
    _entries: dict[int, list[Way]]
    _crowds: dict[int, list[_Tried]]

    def __init__(
        self,
        doors: Doors,
        centre: Place,
        reach: float,
        clearest: Bool = False,
        has_losses: Bool = True,
    ) -> None:
        self._doors, self._reach = doors, reach * _MARGIN
        self._start = Door(0, 1.0, centre.zone, centre.x, centre.y, centre.z)
        self._clearest, self._has_losses = clearest, has_losses
        self._waiting = [Way(self._start)]
        self.to_beat, self._entries, self._crowds = {}, {}, {}

    @native
    def next_way(self) -> Way | None:
        while self._waiting:
            way: Way = heappop(self._waiting)
            if self._beats(way.door, way.transmission):
                self.to_beat[way.door.id] = way.transmission * _AS_LOUD
                if self._enters(way):
                    self._go_on(way)
                    return way
        return None

    @native
    def _beats(self, door: Door, transmission: float) -> Bool:
        return transmission > (float(self.to_beat[door.id]) if door.id in self.to_beat else 0.0)

    @native
    def _enters(self, way: Way) -> Bool:
        """False if a way that came in earlier passes this door louder and sooner."""
        if way.door.zone not in self._entries:
            self._entries[way.door.zone] = []
        entries = self._entries[way.door.zone]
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
        zone = way.door.zone
        doors = self._doors.of_zone.get(zone, {})
        if len(doors) <= _FEW_DOORS:
            return doors.values()
        if zone not in self._crowds:
            near = self._doors.near(zone, self._start, self._reach)
            self._crowds[zone] = list(map(_Tried, near))
        furthest: float = _INFINITY if self._clearest else self._reach - way.first - way.others
        worthy = []
        tried: _Tried
        for tried in self._crowds[zone]:
            leg = way.door.distance_to(tried.door)
            is_unbeaten = leg + way.cost < tried.cost or way.transmission > tried.transmission
            if is_unbeaten and leg <= furthest:
                tried.cost, tried.transmission = leg + way.cost, way.transmission
                worthy.append(tried.door)
        return worthy


def shortest_length(doors: Doors, centre: Place, goal: Place) -> float:
    """Of the ways from a place in one zone to one in another, or infinity if there is none."""
    shortest: float = math.inf
    for way in iter(Search(doors, centre, math.inf, has_losses=False).next_way, None):
        if way.first + way.others > shortest:
            break
        if way.door.zone == goal.zone:
            shortest = min(shortest, way.length_to(goal))
    return shortest
