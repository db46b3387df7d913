"""The way that a sound took, or why it found none. It is looked for again, this time in full."""

import math

import numpy as np

from ....protocol.checks import Point
from ....protocol.typed import Int
from ...tables.pairs import Pairs, Pulses
from ...tables.scene import Scene
from ..gate import Case, decimal
from ..walls import describe_way, walls_on
from .maps import maps_of
from .sounds import Sounds, of_sounds
from .ways import Route, Ways

# For one that didn't arrive, a way is looked for up to this many times the reach.
_FURTHER = 4
_MOST_LISTED = 6


def describe_route(case: Case, row: Pairs) -> str:
    """Sentences to add about how one row's pulse came: by a map's way, or else by its ray."""
    if not (row.has("is_settled") and row.is_settled[0]):
        return describe_way(case, row)
    head = int(row.head[0])
    ways: Ways = way_to(case, head, float(row.reach[0]))
    is_that_way = math.isclose(ways.length[0], math.sqrt(row.distance_squared[0]))
    if not (
        ways.routes and is_that_way and math.isclose(ways.transmission[0], row.transmission[0])
    ):
        return describe_way(case, row)
    route = ways.routes[0]
    parts = [
        f"{loss.what} at {_words(case, loss.point, head)}, which lets {decimal(loss.share)} pass"
        for loss in route.losses[:_MOST_LISTED]
    ]
    if len(route.losses) > _MOST_LISTED:
        parts.append(f"{len(route.losses) - _MOST_LISTED} more")
    through = f" It came through {'; '.join(parts)}." if parts else ""
    if not route.corners:
        return through or " Its way was open."
    text = f" It went round {_corners(case, route, head)}: {case.length(ways.length[0])}"
    text += f" instead of {case.length(ways.straight(0))}.{through}"
    left = ways.transmission[0] / math.prod(loss.share for loss in route.losses)
    return text + (f" Its turns let {decimal(left)} pass." if left < 0.995 else "")


def word_silence(case: Case, pairs: Pairs) -> tuple[str, float]:
    """With the margin: by how much the way round was too long, if there is one."""
    reach, who = float(pairs.reach[0]), case.listener
    ways: Ways = way_to(case, who, reach * _FURTHER)
    solid = [wall for wall, share in walls_on(case, who) if not share]
    solid += [f"{each.what} at {_words(case, each.point, who)}" for each in ways.obstacles]
    text = f"A wall blocked {case.what} on its way to {case.who}."
    text += f" It was {solid[0]}." if solid else ""
    if ways.routes and (length := ways.length[0]) > reach:
        text += f" The way round {_corners(case, ways.routes[0], who)} was {case.length(length)},"
        return f"{text} with a reach of {case.length(reach)}.", reach - length
    if ways.is_mapped[0] or case.scene.entities.rooms.used_count():
        within = f" within {case.length(reach * _FURTHER)}" if reach < math.inf else ""
        return f"{text} No open way led round it{within}.", 0.0
    return f"{text} No tiles, navigation mesh or rooms were there to show a way round.", 0.0


def way_to(case: Case, listener: Int, reach: float) -> Ways:
    """What the maps make of the pulse and one ear, with the route."""
    return ways_to(case.scene, case.pulse, Pairs(pulse=[0], listener=[listener], reach=[reach]))


def ways_to(scene: Scene, pulses: Pulses, pairs: Pairs) -> Ways:
    """The same for several pairs of one pulse."""
    sounds: Sounds = Sounds()
    sounds.begin(scene, pulses, pairs, of_sounds(pulses, pairs))
    sounds.advance()
    sounds.ways.routes = {}
    for each in maps_of(scene):
        each.find_ways(sounds.ways)
    return sounds.ways


def _corners(case: Case, route: Route, listener: Int) -> str:
    points = [_words(case, point, listener) for point in route.corners]
    if len(points) > _MOST_LISTED:
        return f"{len(points)} corners, from {points[0]} to {points[-1]}"
    return " and ".join(filter(None, [", ".join(points[:-1]), *points[-1:]]))


def _words(case: Case, point: Point, listener: Int) -> str:
    return case.point(np.array(point, np.float64), listener)
