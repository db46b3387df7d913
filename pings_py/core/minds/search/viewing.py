"""How well some looks show some places, by the rules of sight."""

import math
from typing import NamedTuple

import numpy as np

from ....protocol.columns import Floats, Ints, as_int64s, indices_where
from ....protocol.enums import RaySense
from ....protocol.ids import INDEX_MASK
from ....protocol.replies import CastRays
from ....protocol.saved import SavedLooks
from ....protocol.typed import (
    Int,
    float32s,
    float64s,
    int64s,
    native,
    new_points,
    take_rows,
)
from ...senses.casting import AsksHost, cast
from ...senses.light.lighting import is_fully_lit, light_on
from ...senses.sight.views import Gaze
from ...tables.scene import Scene

IN_VIEW = 0.05
"""What survives in a place in plain view. At 0, a target that was lost there would be nowhere."""
# A place is in plain view if walls and darkness leave this share of a sight of it.
_PLAIN = 0.25
_INDEX_MASK: Int = INDEX_MASK
_AT_HAND: float = math.inf


class Target(NamedTuple):
    """What is looked for."""

    source: int
    space: int
    wall_mask: int
    height: float
    """Eyes look for it on their own level, between the floor and this far above."""
    at_hand: float
    """This near, it would be found in the dark, or behind one's back."""


class _Lines(NamedTuple):
    look: Ints
    place: Ints
    strength: Floats
    start: Floats


def survival_of(
    scene: Scene, target: Target, looks: SavedLooks, places: Floats, counts: Ints, groups: Ints
) -> AsksHost[Floats]:
    """For each group of looks, the share of the chance in each place that they leave.

    Each look is in one of `groups`, which count up from 0, and is at the first `counts` places.
    """
    lines = _Lines(*_lines_to(Gaze(scene), looks, places, counts, target.height, target.at_hand))
    is_at_hand, size = lines.strength == _AT_HAND, len(lines.look)
    rays = CastRays(
        start=lines.start,
        end=looks.position[lines.look],
        space=np.full(size, target.space, np.int64),
        mask=np.full(size, target.wall_mask, np.int64),
        source=np.full(size, target.source, np.int64),
        listener=looks.listener[lines.look] & INDEX_MASK,
        sense=np.where(is_at_hand, RaySense.PLAIN, RaySense.SIGHT),
    )
    clarity = yield from _through(scene, rays)
    clarity[is_at_hand] = clarity[is_at_hand] >= 1
    if not is_fully_lit(scene):
        by_sight = indices_where((clarity > 0) & ~is_at_hand)
        clarity[by_sight] *= yield from _light(scene, target, places, lines.place[by_sight])
    left = np.where(clarity >= _PLAIN, IN_VIEW, 1 - np.minimum(lines.strength, 1) * clarity)
    survival = np.ones((int(groups.max(initial=0)) + 1, len(places)), np.float64)
    _keep_least(survival, groups[lines.look] * len(places) + lines.place, left)
    return survival


def _light(scene: Scene, target: Target, places: Floats, wanted: Ints) -> AsksHost[Floats]:
    distinct = np.unique(wanted)
    points = places[distinct] + np.array([0, target.height, 0], np.float32)
    spaces, sources = (
        np.full(len(points), each, np.int64) for each in (target.space, target.source)
    )
    lighting = yield from light_on(scene, points, spaces, sources)
    through = yield from _through(scene, lighting.rays)
    return take_rows(lighting.levels(through), as_int64s(distinct.searchsorted(wanted)))


def _through(scene: Scene, rays: CastRays) -> AsksHost[Floats]:
    """A ray that the host can't cast now is blocked."""
    through = (yield from cast(scene, rays)).through
    return np.append(through, np.zeros(rays.size - len(through), np.float64))


@native
def _lines_to(
    gaze: Gaze, looks: SavedLooks, places: Floats, counts: Ints, height: float, at_hand: float
) -> tuple[Ints, Ints, Floats, Floats]:
    """From each place to each look that may show it. A host looks round each start just once."""
    eyes, facings, listener = (
        float32s(looks.position),
        float32s(looks.facing),
        int64s(looks.listener),
    )
    place_at, count, reach = float32s(places), int64s(counts), float64s(gaze.views.reach)
    spare = new_points(1)
    point, of_look, of_place, strengths, heights = float32s(spare), [], [], [], []
    for look in range(len(listener)):
        index = listener[look] & _INDEX_MASK
        gaze.pose(index, eyes, facings, look)
        furthest = max(reach[index], at_hand)
        for place in range(count[look]):
            point[0], floor, point[2] = (
                place_at[3 * place],
                place_at[3 * place + 1],
                place_at[3 * place + 2],
            )
            if (
                abs(point[0] - eyes[3 * look]) > furthest
                or abs(point[2] - eyes[3 * look + 2]) > furthest
            ):
                continue
            point[1] = min(max(eyes[3 * look + 1], floor), floor + height)
            strength: float = gaze.strength(point, 0)
            if strength > 0 or gaze.distance <= at_hand:
                of_look.append(look)
                of_place.append(place)
                strengths.append(_AT_HAND if gaze.distance <= at_hand else strength)
                heights.append(point[1])
    rows = np.array(of_place, np.int64)
    starts, order = take_rows(places, rows), as_int64s(np.argsort(rows, kind="stable"))
    starts[:, 1] = heights
    return (
        take_rows(np.array(of_look, np.int64), order),
        take_rows(rows, order),
        take_rows(np.array(strengths, np.float64), order),
        take_rows(starts, order),
    )


@native
def _keep_least(into: Floats, places: Ints, values: Floats) -> None:
    least, place, value = float64s(into), int64s(places), float64s(values)
    for row in range(len(place)):
        least[place[row]] = min(least[place[row]], value[row])
