"""The rule of 0.1.0, by which the shortest way wins however much its portals take.

Only recordings made under it use this, so it is plain and not quick. It is a search of its own
because a replay must agree to the bit, and which of two equally long ways it finds hangs on the
order of these sums.
"""

import math
from functools import lru_cache

import numpy as np

from ....protocol.columns import Floats, Ints
from .doors import Door, Doors, Point
from .voices import Voice
from .ways import TOLL

_Network = tuple[Floats, Ints, dict[int, list[int]]]
"""From each door to each other, the least cost and the next door; and each zone's doors."""


# Cached, because a swinging door changes no way's length, and history asks for old ones.
@lru_cache(maxsize=4)
def _network(doors: tuple[tuple[Point, int, int], ...]) -> _Network:
    """Of doors that are each a position and two zones."""
    of_zone: dict[int, list[int]] = {}
    cost = np.full((len(doors), len(doors)), np.inf)
    places = [Door(0, 1.0, 0, *position) for position, _, _ in doors]
    for door, (_, *zones) in enumerate(doors):
        for zone in zones:
            for other in of_zone.setdefault(zone, []):
                cost[door, other] = cost[other, door] = (
                    places[door].distance_to(places[other]) + TOLL
                )
            of_zone[zone].append(door)
    np.fill_diagonal(cost, 0)
    onward = np.tile(np.arange(len(doors), dtype=np.int32), (len(doors), 1))
    for via in range(len(doors)):  # Floyd-Warshall.
        detour = cost[:, via, None] + cost[via]
        np.copyto(onward, onward[:, via, None].copy(), where=detour < cost)
        np.minimum(cost, detour, out=cost)
    return cost, onward, of_zone


def shortest_ways(doors: Doors, voice: Voice) -> None:
    sides = [(door, zone) for zone, each in doors.of_zone.items() for door in each.values()]
    by_age = sorted((door.id, zone, door) for door, zone in sides if zone < door.zone)
    places = [door for *_, door in by_age]
    joints = tuple((door.point(), zone, door.zone) for _, zone, door in by_age)
    costs, onward, of_zone = _network(joints)
    exits = [(voice.distance_to(places[door]), door) for door in of_zone.get(voice.zone, ())]
    for hearer in voice.hearers:
        if not exits or hearer.zone not in of_zone:
            continue
        ways = []
        for last in of_zone[hearer.zone]:
            cost, first = min((leg + costs.item(door, last), door) for leg, door in exits)
            ways.append((cost + places[last].distance_to(hearer), last, first))
        cost, last, first = min(ways)
        if math.isinf(cost):
            continue
        here, length, passing = first, 0.0, places[first].passing
        while here != last:
            left, here = here, onward.item(here, last)
            length += places[left].distance_to(places[here])
            passing *= places[here].passing
        length = length + voice.distance_to(places[first]) + places[last].distance_to(hearer)
        hearer.length, hearer.transmission, hearer.door = length, passing, places[last]
