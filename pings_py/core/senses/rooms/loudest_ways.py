"""Gives each pair its loudest way: the falloff over its length, times its transmissions."""

import math
import sys

from ....protocol.typed import Int, native
from ..falloff import attenuate
from .doors import Doors, Place
from .voices import Hearer, Voice
from .ways import AS_LOUD, Search, Way

# A search that has kept this many ways more than two for each door starts again, narrowed.
_SPARE_WAYS = 256
# Room for rounding in the bounds of a narrowed search.
_MARGIN = 1 + 1e-6
_AS_LOUD: float = AS_LOUD
_INFINITY: float = math.inf


@native
def loudest_ways(doors: Doors, voice: Voice) -> None:
    ways = _few_ways(Search(doors, voice, voice.reach, voice.reach == _INFINITY))
    into = _by_zone(_narrowed(doors, voice) if ways is None else ways)
    hearer: Hearer
    for hearer in voice.hearers:
        way: Way | None = _loudest(into.get(hearer.zone, []), hearer, hearer.reach, voice.falloff)
        if way is not None:
            hearer.length, hearer.transmission = way.length_to(hearer), way.transmission
            hearer.door = way.door


@native
def _few_ways(search: Search) -> list[Way] | None:
    ways = []
    while (way := search.next_way()) is not None:
        ways.append(way)
        if len(ways) > 2 * len(search.to_beat) + _SPARE_WAYS:
            return None
    return ways


def _all_ways(search: Search) -> list[Way]:
    ways = []
    while (way := search.next_way()) is not None:
        ways.append(way)
    return ways


def _narrowed(doors: Doors, voice: Voice) -> list[Way]:
    """Enough of one pulse's ways, where many doors that muffle leave too many unbeaten.

    A pair's clearest way, if it is within reach, bounds its loudest: that is no longer, and has
    lost no more to doors than a straight line would gain in falloff. Nor then has its beginning,
    against the clearest way to the same door.
    """
    falloff, clearest = voice.falloff, Search(doors, voice, voice.reach, clearest=True)
    into = _by_zone(_all_ways(clearest))
    bounds = [
        (way.length_to(hearer) * _MARGIN, voice.distance_to(hearer), hearer.reach)
        for hearer in voice.hearers
        if (way := _loudest(into.get(hearer.zone, []), hearer, _INFINITY, falloff))
    ]
    unbounded_reach = max((reach for length, _, reach in bounds if length >= reach), default=0.0)
    ways = _all_ways(Search(doors, voice, unbounded_reach))
    if bounds := [each for each in bounds if unbounded_reach < each[0] < each[2]]:
        share = min(
            _falloff_over(length, reach, falloff)
            / max(_falloff_over(straight, reach, falloff), sys.float_info.min)
            for length, straight, reach in bounds
        )
        narrow = Search(doors, voice, max(length for length, _, _ in bounds))
        narrow.to_beat = {door: most * share / _MARGIN for door, most in clearest.to_beat.items()}
        ways += _all_ways(narrow)
    return ways


@native
def _by_zone(ways: list[Way]) -> dict[int, list[Way]]:
    into: dict[int, list[Way]] = {}
    way: Way
    for way in ways:
        into.setdefault(way.door.zone, []).append(way)
    return into


@native
def _loudest(ways: list[Way], place: Place, reach: float, falloff: Int) -> Way | None:
    """Of those within reach. Of two as loud the shorter wins, and then the older last door."""
    loudest: float = 0.0
    way: Way
    for way in ways:
        loudest = max(loudest, _loudness(way, place, reach, falloff))
    best: Way | None = None
    least: float = 0.0
    for way in ways:
        if _loudness(way, place, reach, falloff) * _AS_LOUD >= loudest:
            cost = way.cost + way.door.distance_to(place)
            if best is None or cost < least or (cost == least and way.door.id < best.door.id):
                best, least = way, cost
    return best


@native
def _loudness(way: Way, place: Place, reach: float, falloff: Int) -> float:
    """Negative if it is out of reach."""
    if not way.length_to(place) <= reach:
        return -1.0
    return _falloff_over(way.cost + way.door.distance_to(place), reach, falloff) * way.transmission


@native
def _falloff_over(length: float, reach: float, falloff: Int) -> float:
    # A curve may round to just under 0 at its end.
    return max(attenuate(min(length, reach), reach, falloff), 0.0)
