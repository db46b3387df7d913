"""Gives each pair its loudest way: the falloff over its length, times its transmissions."""

import math
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import pairwise

import numpy as np

from ....protocol.columns import Floats, expand
from ...tables.pairs import Pairs, Pulses
from ..falloff import attenuations, squared_distances
from .doors import Doors, Point
from .ways import AS_LOUD, ZONE, Search, Way
from .zones import Apart, run_starts

# Ways are held and compared in blocks of about this many, which bounds the memory in use.
_BLOCK = 1 << 16
# A search that has kept this many ways more than two for each door starts again, narrowed.
_SPARE_WAYS = 256
# Room for rounding in the bounds of a narrowed search.
_MARGIN = 1 + 1e-6


def take_loudest(doors: Doors, pulses: Pulses, pairs: Pairs, apart: Apart) -> None:
    # One search serves a pulse's pairs of finite reach, and another the rest.
    search = 2 * apart.pulse + np.isinf(apart.reach)
    order = search.argsort()
    apart, starts = apart.take(order), run_starts(search[order])
    centres = map(tuple, pulses.position[apart.pulse[starts]].tolist())
    reaches = np.maximum.reduceat(apart.reach, starts).tolist()
    from_zones, to_zones = apart.from_zone.tolist(), apart.to_zone.tolist()
    bounds = pairwise([*starts.tolist(), apart.size])

    offers = _Offers()
    for (start, end), centre, reach in zip(bounds, centres, reaches, strict=True):
        ways = _few_ways(
            Search(doors, from_zones[start], centre, reach, clearest=math.isinf(reach))
        )
        if ways is None:
            ways = _narrowed(doors, pulses, apart.take(np.arange(start, end)), centre)
        offers.add(ways, to_zones[start:end])
        if len(offers.ways) > _BLOCK or end == apart.size:
            offers.choose(pulses, apart.take(np.arange(end - len(offers.spans), end)), pairs)
            offers = _Offers()


def _few_ways(search: Search) -> Iterable[Way] | None:
    ways = []
    for way in search:
        ways.append(way)
        if len(ways) > 2 * len(search.to_beat) + _SPARE_WAYS:
            return None
    return ways


def _narrowed(doors: Doors, pulses: Pulses, apart: Apart, centre: Point) -> Iterator[Way]:
    """Enough of one pulse's ways, where many doors that muffle leave too many unbeaten.

    A pair's clearest way, if it is within reach, bounds its loudest: that is no longer, and has
    lost no more to doors than a straight line would gain in falloff. Nor then has its beginning,
    against the clearest way to the same door.
    """
    search = partial(Search, doors, apart.from_zone.item(0), centre)
    clearest, offers = search(apart.reach.max().item(), clearest=True), _Offers()
    offers.add(clearest, apart.to_zone.tolist())
    endless, best = apart.alias(), Pairs(distance_squared=np.full(apart.size, np.nan))
    endless.row, endless.reach = np.arange(apart.size), np.full(apart.size, np.inf)
    offers.choose(pulses, endless, best)
    length = np.sqrt(best.distance_squared) * _MARGIN  # NaN where there is no way at all.

    unbounded_reach = apart.reach[length >= apart.reach].max(initial=0).item()
    yield from search(unbounded_reach)
    is_bounded = (length < apart.reach) & (length > unbounded_reach)
    if is_bounded.any():
        apart, length = apart.keep(is_bounded), length[is_bounded]
        straight = np.sqrt(squared_distances(np.array([centre]), apart.place))
        shares = _falloff(pulses, apart, length) / _falloff(pulses, apart, straight)
        share = shares.min().item()
        narrow = search(length.max().item())
        narrow.to_beat = {door: most * share / _MARGIN for door, most in clearest.to_beat.items()}
        yield from narrow


def _falloff(pulses: Pulses, apart: Apart, length: Floats) -> Floats:
    falloff = pulses.read("falloff")[apart.pulse]
    # A curve may round to just under 0 at its end.
    return np.maximum(attenuations(np.minimum(length, apart.reach), apart.reach, falloff), 0)


class _Offers:
    """For each of some pairs, the ways into its listener's zone."""

    def __init__(self) -> None:
        self.ways: list[Way] = []
        self.spans: list[tuple[int, int]] = []
        """For each pair: its first way, and how many it has."""

    def add(self, ways: Iterable[Way], to_zones: list[int]) -> None:
        """Of one pulse's pairs."""
        into: dict[int, list[Way]] = {zone: [] for zone in to_zones}
        for way in ways:
            if way[ZONE] in into:
                into[way[ZONE]].append(way)
        span_of = {}
        for zone, arriving in into.items():
            span_of[zone] = len(self.ways), len(arriving)
            self.ways += arriving
        self.spans += map(span_of.__getitem__, to_zones)

    def choose(self, pulses: Pulses, apart: Apart, pairs: Pairs) -> None:
        """Of equally loud ways the shorter wins, and then that with the older last door."""
        if not self.ways:
            return
        _, _, costs, doors, transmissions, _, firsts, others, positions, _ = map(
            np.array, zip(*self.ways, strict=True)
        )
        first_way, counts = np.array(self.spans).T
        cuts = run_starts(counts.cumsum() // _BLOCK).tolist()
        for start, end in pairwise([*cuts, apart.size]):
            # A row for each pair and each of its ways.
            pair = np.arange(start, end).repeat(counts[start:end])
            way = expand(first_way[start:end], counts[start:end])
            last = np.sqrt(squared_distances(positions.take(way, 0), apart.place.take(pair, 0)))
            # In the order of the sum in shortest_ways.py, so that one way has one length.
            length, cost = (others + firsts)[way] + last, costs[way] + last
            rows = (length <= apart.reach[pair]).nonzero()[0]
            pair, way, length, cost = pair[rows], way[rows], length[rows], cost[rows]

            loudness = _falloff(pulses, apart.take(pair), cost) * transmissions[way]
            loudest = np.zeros(apart.size)
            np.maximum.at(loudest, pair, loudness)
            is_quieter = loudness * AS_LOUD < loudest[pair]
            best = np.lexsort((doors[way], cost, is_quieter, pair))[run_starts(pair)]

            reached = apart.row[pair[best]]
            pairs.distance_squared[reached] = length[best] * length[best]
            pairs.transmission[reached] = transmissions[way[best]]
            pairs.origin[reached] = positions[way[best]]
