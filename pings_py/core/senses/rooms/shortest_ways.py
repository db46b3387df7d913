"""The rule of 0.1.0, by which the shortest way wins however much its portals take.

Only recordings made under it use this, so it is plain and not quick. It is a search of its own
because a replay must agree to the bit, and which of two equally long ways it finds hangs on the
order of these sums.
"""

import math
from functools import lru_cache

import numpy as np

from ....protocol.columns import Floats, Ints
from .doors import Doors
from .voices import Arrival, Voice
from .ways import TOLL, Point, distance

_Network = tuple[Floats, Ints, dict[int, list[int]]]
"""From each door to each other, the least cost and the next door; and each zone's doors."""


# Cached, because a swinging door changes no way's length, and history asks for old ones.
@lru_cache(maxsize=4)
def _network(doors: tuple[tuple[Point, int, int], ...]) -> _Network:
    """Of doors that are each a position and two zones."""
    of_zone: dict[int, list[int]] = {}
    cost = np.full((len(doors), len(doors)), np.inf)
    for door, (position, *zones) in enumerate(doors):
        for zone in zones:
            for other in of_zone.setdefault(zone, []):
                cost[door, other] = cost[other, door] = distance(position, doors[other][0]) + TOLL
            of_zone[zone].append(door)
    np.fill_diagonal(cost, 0)
    onward = np.tile(np.arange(len(doors), dtype=np.int32), (len(doors), 1))
    for via in range(len(doors)):  # Floyd-Warshall.
        detour = cost[:, via, None] + cost[via]
        np.copyto(onward, onward[:, via, None].copy(), where=detour < cost)
        np.minimum(cost, detour, out=cost)
    return cost, onward, of_zone


def shortest_ways(doors: Doors, voices: list[Voice]) -> list[Arrival]:
    sides = [(door, zone) for zone, each in doors.of_zone.items() for door in each.values()]
    by_age = sorted((door.id, zone, door) for door, zone in sides if zone < door.beyond)
    points = [door.position for *_, door in by_age]
    shares = [door.passing for *_, door in by_age]
    joints = tuple((door.position, zone, door.beyond) for _, zone, door in by_age)
    costs, onward, of_zone = _network(joints)
    arrivals = []
    ends = ((start, centre, each) for start, centre, _, hearers in voices for each in hearers)
    for start, centre, (row, goal, place, _) in ends:
        if start not in of_zone or goal not in of_zone:
            continue
        exits = [(distance(centre, points[door]), door) for door in of_zone[start]]
        ways = []
        for last in of_zone[goal]:
            cost, first = min((leg + costs.item(door, last), door) for leg, door in exits)
            ways.append((cost + distance(points[last], place), last, first))
        cost, last, first = min(ways)
        if math.isinf(cost):
            continue
        here, length, passing = first, 0.0, shares[first]
        while here != last:
            left, here = here, onward.item(here, last)
            length += distance(points[left], points[here])
            passing *= shares[here]
        length = length + distance(centre, points[first]) + distance(points[last], place)
        arrivals.append((row, (length, passing, points[last])))
    return arrivals
