"""The ways that a sound took, and the area that it reaches."""

import math
from dataclasses import replace

import numpy as np

from ....protocol.checks import Point
from ....protocol.columns import Floats, indices_where
from ....protocol.enums import Falloff
from ....protocol.ids import INDEX_MASK
from ....protocol.pictures import AskArea, AskWays
from ....protocol.replies import Patch
from ....protocol.typed import Int, float32s, float64s, int32s, sqrt
from ...senses.falloff import attenuate
from ...senses.noise import noise_on
from ...senses.paths.area import Area, Spread
from ...senses.paths.maps import area_of, maps_of
from ...senses.paths.sounds import of_sounds
from ...senses.paths.ways import Ways
from ...senses.paths.wording import ways_to
from ...state.state import State
from ...tables.pairs import Pulses
from ...tables.scene import Scene
from .patches import corner_counts, patch_of

# A place whose middle is up to this many radii away may still have a part within reach.
_RIM: float = 1.2


def ways_of(state: State, ask: AskWays) -> dict[int, Floats]:
    if state.last_bent is None:
        return {}
    scene, pulses, rows = state.last_bent
    rows = rows.keep((pulses.id[rows.pulse] == ask.ping) & of_sounds(pulses, rows))
    # The row of a listener that had it forwarded has the way to the head of its chain.
    firsts: dict[int, int] = {}
    for row, head in enumerate(rows.head.tolist()):
        firsts.setdefault(head, row)
    rows = rows.take(np.array(list(firsts.values())[: ask.most], np.int64)).alias()
    if not rows.size:
        return {}
    rows.listener = rows.head
    ways: Ways = ways_to(scene, pulses, rows)
    start, entities = pulses.position[rows.pulse[0]].tolist(), scene.entities
    ends = entities.anchors.position[entities.listeners.anchor[rows.head] & INDEX_MASK].tolist()
    found, routes = {}, ways.routes or {}
    ear: Int
    for ear in range(rows.size):
        # A ray, or `through_portals`, may have given a way that is none of the maps'.
        origin = rows.origin[ear].tolist()
        corners = [] if origin == start else [origin]
        if ear in routes and math.isclose(ways.length[ear], sqrt(rows.distance_squared[ear])):
            corners = routes[ear].corners
        found[int(rows.head[ear])] = np.array([start, *corners, ends[ear]], np.float32)
    return found


def area_reached(scene: Scene, ask: AskArea) -> Patch | None:
    """As an ear with no radius would get it, by the maps alone."""
    sound = Pulses.of(1, vars(ask.ping.copy()))
    if not all(sound.read(flag)[0] for flag in ("goes_round", "occluded", "placed")):
        return None
    space, radius = int(sound.read("space")[0]), float(sound.read("radius")[0])
    x, y, z = start = sound.read("position")[0].tolist()
    if not (radius > 0 and np.isfinite(start).all()):
        return None
    spread = Spread(space, (x, y, z), min(radius * _RIM, 1e30), most_places=ask.most)
    if (area := area_of(scene, spread)) is None or not area.places.size:
        return None
    middles = area.places.position
    # A search costs by its reach, so that of an area that is cut goes little further than it.
    reach = min(radius, _RIM * float(area.places.length.max())) if area.is_cut else radius
    found = _loudest_ways(scene, sound, middles, reach)
    if len(rim := indices_where(found[:, 4] == 0)):
        found[rim] = _loudest_ways(scene, sound, middles[rim], reach * _RIM)
    level, spare = _at_corners(area, found, radius, int(sound.read("falloff")[0]))
    level -= noise_on(scene, space, area.outlines)
    patch = patch_of(area.outlines, corner_counts(area.places.end), level, spare)
    return replace(patch, is_cut=area.is_cut)


def _loudest_ways(scene: Scene, sound: Pulses, points: Floats, reach: float) -> Floats:
    """For each point: the last corner's x, y and z, the length, and the transmission or 0."""
    ways: Ways = Ways(len(points))
    start: Point = sound.read("position")[0].tolist()
    ways.x, ways.y, ways.z = start
    ways.space, ways.falloff = int(sound.read("space")[0]), int(sound.read("falloff")[0])
    if 2 * reach < sound.read("radius")[0]:
        ways.falloff = int(Falloff.CONSTANT)  # Nearer the truth than one that ends at this reach.
    ways.wall_mask = int(sound.read("wall_mask")[0])
    ways.corner_loss = float(sound.read("corner_loss")[0])
    point, ways_found = float32s(points), np.zeros((len(points), 5), np.float64)
    for ear in range(len(points)):
        ways.add_ear(ear, point[3 * ear], point[3 * ear + 1], point[3 * ear + 2], reach)
    for each in maps_of(scene):
        each.find_ways(ways)
    found = float64s(ways_found)
    for ear in range(ways.count):
        if ways.transmission[ear] > 0:
            for axis in range(3):
                found[5 * ear + axis] = ways.origin[3 * ear + axis]
            found[5 * ear + 3], found[5 * ear + 4] = ways.length[ear], ways.transmission[ear]
    return ways_found


def _at_corners(area: Area, ways: Floats, radius: float, falloff: Int) -> tuple[Floats, Floats]:
    """The loudness, and the share of the radius that is left, if each has its middle's way."""
    levels, spares = np.zeros((2, len(area.outlines)), np.float64)
    middles, ends, outlines = area.places.position, area.places.end, area.outlines
    level, spare, way = float64s(levels), float64s(spares), float64s(ways)
    middle, end, corner = float32s(middles), int32s(ends), float32s(outlines)
    first: Int = 0
    for place in range(len(end)):
        x, y, z = way[5 * place], way[5 * place + 1], way[5 * place + 2]
        a, b, c = middle[3 * place] - x, middle[3 * place + 1] - y, middle[3 * place + 2] - z
        to_last_corner = way[5 * place + 3] - sqrt(a * a + b * b + c * c)
        for at in range(first, end[place]):
            a, b, c = corner[3 * at] - x, corner[3 * at + 1] - y, corner[3 * at + 2] - z
            length = max(to_last_corner + sqrt(a * a + b * b + c * c), 0.0)
            level[at] = attenuate(min(length, radius), radius, falloff) * way[5 * place + 4]
            spare[at] = 1 - length / radius
        first = end[place]
    return levels, spares
