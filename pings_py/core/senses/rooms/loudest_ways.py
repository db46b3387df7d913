"""Gives each pair its loudest way: the falloff over its length, times its transmissions."""

import math
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from typing import TypeAlias

from ....protocol.typed import Int, float32s, float64s, int64s, native
from ...tables.pairs import Pairs, Pulses
from ..falloff import attenuate
from .doors import Doors, Point
from .ways import AS_LOUD, POSITION, TRANSMISSION, ZONE, Search, Way, distance
from .zones import Apart

# A search that has kept this many ways more than two for each door starts again, narrowed.
_SPARE_WAYS = 256
# Room for rounding in the bounds of a narrowed search.
_MARGIN = 1 + 1e-6

_End: TypeAlias = tuple[float, int, Point, int]
"""The far end of a pair: its reach, zone and place, and the pair's row."""


def take_loudest(doors: Doors, pulses: Pulses, pairs: Pairs, apart: Apart) -> None:
    squared, transmission = float64s(pairs.distance_squared), float64s(pairs.transmission)
    origin, centres = float32s(pairs.origin), float32s(pulses.position)
    falloffs = pulses.read("falloff").tolist()
    for (pulse, zone, is_endless), ends in _by_search(apart).items():
        at: Int = 3 * pulse
        centre, falloff = (centres[at], centres[at + 1], centres[at + 2]), falloffs[pulse]
        ways = _few_ways(Search(doors, zone, centre, max(ends)[0], clearest=is_endless))
        into = _by_zone(
            _narrowed(doors, zone, centre, falloff, ends) if ways is None else ways, ends
        )
        row: Int
        length: float
        for reach, goal, place, row in ends:
            if loudest := _loudest(into[goal], place, reach, falloff):
                length, way = loudest
                squared[row], transmission[row] = length * length, way[TRANSMISSION]
                origin[3 * row], origin[3 * row + 1], origin[3 * row + 2] = way[POSITION]


@native
def _by_search(apart: Apart) -> dict[tuple[int, int, bool], list[_End]]:
    """One search serves a pulse's pairs of finite reach, and another the rest."""
    pulse, row, reach = int64s(apart.pulse), int64s(apart.row), float64s(apart.reach)
    start, goal, place = int64s(apart.from_zone), int64s(apart.to_zone), float32s(apart.place)
    searches: dict[tuple[int, int, bool], list[_End]] = {}
    for each in range(len(row)):
        point = place[3 * each], place[3 * each + 1], place[3 * each + 2]
        ends = searches.setdefault((pulse[each], start[each], reach[each] == math.inf), [])
        ends.append((reach[each], goal[each], point, row[each]))
    return searches


@native
def _few_ways(search: Search) -> list[Way] | None:
    ways = []
    for way in search:
        ways.append(way)
        if len(ways) > 2 * len(search.to_beat) + _SPARE_WAYS:
            return None
    return ways


def _narrowed(
    doors: Doors, zone: int, centre: Point, falloff: int, ends: list[_End]
) -> Iterator[Way]:
    """Enough of one pulse's ways, where many doors that muffle leave too many unbeaten.

    A pair's clearest way, if it is within reach, bounds its loudest: that is no longer, and has
    lost no more to doors than a straight line would gain in falloff. Nor then has its beginning,
    against the clearest way to the same door.
    """
    search = partial(Search, doors, zone, centre)
    clearest = search(max(ends)[0], clearest=True)
    into = _by_zone(clearest, ends)
    bounds = [
        (loudest[0] * _MARGIN, reach, place)
        for reach, goal, place, _ in ends
        if (loudest := _loudest(into[goal], place, math.inf, falloff))
    ]
    unbounded_reach = max([reach for length, reach, _ in bounds if length >= reach], default=0.0)
    yield from search(unbounded_reach)
    if bounds := [bound for bound in bounds if unbounded_reach < bound[0] < bound[1]]:
        share = min(
            _left(length, reach, falloff)
            / max(_left(distance(centre, place), reach, falloff), sys.float_info.min)
            for length, reach, place in bounds
        )
        narrow = search(max(bounds)[0])
        narrow.to_beat = {door: most * share / _MARGIN for door, most in clearest.to_beat.items()}
        yield from narrow


@native
def _by_zone(ways: Iterable[Way], ends: list[_End]) -> dict[int, list[Way]]:
    """The ways into the zones of these ends."""
    into: dict[int, list[Way]] = {end[1]: [] for end in ends}
    for way in ways:
        if way[ZONE] in into:
            into[way[ZONE]].append(way)
    return into


@native
def _loudest(ways: list[Way], place: Point, reach: float, falloff: int) -> tuple[float, Way] | None:
    """With its length. Of equally loud ways the shorter wins, then the older last door."""
    offers: list[tuple[float, int, int, float, float, Way]] = []
    most = 0.0
    for way in ways:
        _, _, cost, door, transmission, _, first, others, position, _ = way
        last = distance(position, place)
        # In the order of the sum in shortest_ways.py, so that one way has one length.
        if (length := others + first + last) <= reach:
            loudness = _left(cost + last, reach, falloff) * transmission
            offers.append((cost + last, door, len(offers), loudness, length, way))
            most = max(most, loudness)
    offers.sort()
    for _, _, _, loudness, length, way in offers:
        if not loudness * AS_LOUD < most:
            return length, way
    return None


@native
def _left(length: float, reach: float, falloff: int) -> float:
    # A curve may round to just under 0 at its end.
    return max(attenuate(min(length, reach), reach, falloff), 0.0)
