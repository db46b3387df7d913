"""Gives each pair its loudest way: the falloff over its length, times its transmissions."""

import math
import sys
from collections.abc import Callable, Iterable, Iterator
from operator import itemgetter

from .doors import Doors
from .voices import Arrival, Hearer, Voice
from .ways import Search, Way, distance, falloff_over, loudest_of

# A search that has kept this many ways more than two for each door starts again, narrowed.
_SPARE_WAYS = 256
# Room for rounding in the bounds of a narrowed search.
_MARGIN = 1 + 1e-6
_REACH: Callable[[Hearer], float] = itemgetter(3)


def loudest_ways(doors: Doors, voices: list[Voice]) -> list[Arrival]:
    arrivals: list[Arrival] = []
    for voice in voices:
        zone, centre, falloff, hearers = voice
        reach = _longest_reach(hearers)
        ways = _few_ways(Search(doors, zone, centre, reach, math.isinf(reach)))
        arrivals += _choose(_narrowed(doors, voice) if ways is None else ways, hearers, falloff)
    return arrivals


def _longest_reach(hearers: list[Hearer]) -> float:
    return max(map(_REACH, hearers))


def _few_ways(search: Search) -> list[Way] | None:
    ways = []
    for way in search:
        ways.append(way)
        if len(ways) > 2 * len(search.to_beat) + _SPARE_WAYS:
            return None
    return ways


def _narrowed(doors: Doors, voice: Voice) -> Iterator[Way]:
    """Enough of one pulse's ways, where many doors that muffle leave too many unbeaten.

    A pair's clearest way, if it is within reach, bounds its loudest: that is no longer, and has
    lost no more to doors than a straight line would gain in falloff. Nor then has its beginning,
    against the clearest way to the same door.
    """
    zone, centre, falloff, hearers = voice
    clearest = Search(doors, zone, centre, _longest_reach(hearers), clearest=True)
    endless = [(at, goal, place, math.inf) for at, (_, goal, place, _) in enumerate(hearers)]
    bounds = [
        (length * _MARGIN, *hearers[at][2:])
        for at, (length, _, _) in _choose(clearest, endless, falloff)
    ]
    unbounded_reach = max((reach for length, _, reach in bounds if length >= reach), default=0.0)
    yield from Search(doors, zone, centre, unbounded_reach)
    if bounds := [each for each in bounds if unbounded_reach < each[0] < each[2]]:
        share = min(
            falloff_over(length, reach, falloff)
            / max(falloff_over(distance(centre, place), reach, falloff), sys.float_info.min)
            for length, place, reach in bounds
        )
        narrow = Search(doors, zone, centre, max(length for length, _, _ in bounds))
        narrow.to_beat = {door: most * share / _MARGIN for door, most in clearest.to_beat.items()}
        yield from narrow


def _choose(ways: Iterable[Way], hearers: list[Hearer], falloff: int) -> list[Arrival]:
    """For those hearers that one of the ways reaches."""
    into: dict[int, list[Way]] = {}
    for way in ways:
        into.setdefault(way.door.beyond, []).append(way)
    return [
        (row, loudest)
        for row, zone, place, reach in hearers
        if zone in into and (loudest := loudest_of(into[zone], place, reach, falloff))
    ]
