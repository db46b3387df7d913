"""Walls as a map shows them: cut through at about the height of a body, on each storey."""

from collections.abc import Sequence

import numpy as np

from ...protocol.columns import Bools, Floats, Ints, as_int64s
from ...protocol.constants import ALL_LAYERS, SKIN, SKIN_2D
from .placing import Models, frames_of
from .rows import Bodies, Colliders, Outlines, Pieces, Shapes
from .shapes import normals_of

_SIDES = 12
# The cosine of the steepest slope that is a floor.
_FLAT = 0.7
# In metres. The cut lies off round numbers, at which faces tend to be.
_CUT = 1.03
_STEP = 0.3
_HEADROOM = 1.8
_NARROWEST_FLOOR = 0.5
_SMALLEST_FLOOR = 9.0
_MOST_STOREYS = 32


def outlines_of(
    colliders: Colliders, floors: Sequence[float] | None = None, most_triangles: int = 1 << 23
) -> Outlines:
    """`floors` are the heights of the storeys, which it finds if they aren't given.

    Past `most_triangles`, the pieces that have the most are left out.
    """
    bodies, pieces = colliders.bodies, colliders.pieces.keep(~colliders.pieces.disabled)
    models = Models(colliders.shapes, _SIDES)
    pieces = pieces.take(models.with_size(pieces.shape, frames_of(pieces)))
    order = as_int64s(np.argsort(models.count[pieces.shape], kind="stable"))
    totals = models.count[pieces.shape[order]].cumsum(dtype=np.int64)
    pieces = pieces.take(order[totals <= most_triangles])
    frames, is_2d = frames_of(pieces), bodies.is_2d[pieces.body]
    # From here on the last axis is up. Swapping two mirrors a frame, which `place` allows for.
    frames[~is_2d] = frames[~is_2d][..., [0, 2, 1]]
    triangles, piece = models.place(pieces.shape, frames)
    normals = normals_of(triangles)
    is_steep = normals[:, 2] ** 2 < _FLAT**2 * (normals**2).sum(axis=1)
    lows, highs = models.boxes(pieces.shape, frames)
    low, high = lows[:, 2], highs[:, 2]
    is_tall = high - low > (highs - lows)[:, :2].min(axis=1) + _STEP
    is_ground = ~(is_2d | bodies.is_area[pieces.body] | is_tall & models.is_convex[pieces.shape])
    if floors is None:
        floors = _floors_among(triangles[~is_steep & (normals[:, 2] > 0) & is_ground[piece]])
        if not any((high > floor + _STEP).any() for floor in floors):
            floors = [float(low.min()) if len(low) else 0.0]  # Those were the tops of the walls.
    triangles, piece = triangles[is_steep], piece[is_steep]

    parts = [Outlines()]
    is_endless = np.array(["boundary" in kind for kind in colliders.shapes.kind], bool)
    for floor, cuts in _cuts(sorted(floors) or [0.0], low, high, is_2d, is_ground):
        ends, row = _cut(triangles, np.where(is_endless[pieces.shape], np.nan, cuts)[piece])
        body = pieces.body[piece[row]]
        is_convex = models.is_convex[pieces.shape[piece[row]]]
        starts, stops, row = joined(ends, body, is_convex, bodies.is_2d[body])
        walls = bodies.take(body[row])
        part = Outlines(
            start=starts,
            end=stops,
            floor=np.full(walls.size, floor, np.float32),
            transmission=walls.transmission,
            sight_transmission=walls.sight_transmission,
            layers=walls.layers,
            name=walls.path,
            space=walls.space,
            is_2d=walls.is_2d,
        )
        parts.append(part)
    return Outlines.join(parts)


def outlines_of_boxes(
    corners: Floats, shares: Floats, names: list[str], floors: Sequence[float] | None, is_2d: bool
) -> Outlines:
    """Of boxes along the axes, by their low and high corners and their shares for each sense."""
    count, plain, sight, _ = len(names), *shares.T
    sizes = np.maximum(corners[:, 1] - corners[:, 0], SKIN_2D if is_2d else SKIN)
    x, y, z = sizes * np.eye(3, dtype=np.float64)[:, None]
    rows = np.arange(count, dtype=np.int32)
    colliders = Colliders(
        Bodies(path=names, transmission=plain, sight_transmission=sight, is_2d=[is_2d] * count),
        Shapes(kind=["box"], numbers=[(1, 1, 1)]),
        Pieces(body=rows, origin=corners.mean(axis=1), axis_x=x, axis_y=y, axis_z=z),
    )
    colliders.bodies.layers[:] = ALL_LAYERS
    return outlines_of(colliders, floors)


def joined(
    lines: Floats, walls: Ints, may_cancel: Bools, is_2d: Bools
) -> tuple[Floats, Floats, Ints]:
    """Joins the (n, 2, 2) lines of each wall that go on from each other, and drops those that run
    against each other, as between two cells. Gives starts, ends, and a row of `lines` for each.
    """
    lines = lines.astype(np.float64)
    grain = np.where(is_2d, SKIN_2D, SKIN)[:, None] / 10
    way = lines[:, 1] - lines[:, 0]
    angle = np.arctan2(way[:, 1], way[:, 0])
    turn = np.rint(angle * (1024 / np.pi)).astype(np.int64) % 2048
    sign = np.where(may_cancel & (turn >= 1024), -1, 1).astype(np.int64)
    x, y = (np.cos(angle) * sign)[:, None], (np.sin(angle) * sign)[:, None]
    offset = np.rint((lines[:, :1, 1] * x - lines[:, :1, 0] * y) / grain)
    along = np.rint((lines[..., 0] * x + lines[..., 1] * y) / grain).ravel()
    heading = np.where(may_cancel, turn % 1024, turn + 1024)
    keys = np.stack([along, offset.repeat(2), heading.repeat(2), walls.repeat(2)])
    # A sweep along each straight line, on which each start adds one and each end takes it away.
    order = as_int64s(np.lexsort(keys))
    depth = (1 - 2 * (order % 2)).cumsum(dtype=np.int64)
    is_last = np.diff(keys[:, order], append=np.inf).any(axis=0)
    order, is_drawn = order[is_last], depth[is_last] != 0
    changes = order[np.diff(is_drawn, prepend=False)]
    points = lines.reshape(-1, 2)
    return points[changes[::2]], points[changes[1::2]], changes[::2] // 2


def _floors_among(triangles: Floats) -> list[float]:
    """The heights that have the most room to stand on, with headroom between them."""
    areas = normals_of(triangles)[:, 2] / 2
    sides = ((triangles - np.roll(triangles, 1, axis=1)) ** 2).sum(axis=2)
    is_wide = 2 * areas >= _NARROWEST_FLOOR * np.sqrt(sides.max(axis=1))
    tenths = np.rint(triangles[is_wide, :, 2].mean(axis=1) * 10)
    heights = np.unique(tenths)
    level = np.searchsorted(heights, tenths).astype(np.intp)
    room = np.bincount(level, areas[is_wide]).astype(np.float64)
    floors: list[float] = []
    while len(floors) < _MOST_STOREYS and room.max(initial=0) >= _SMALLEST_FLOOR:
        floors.append(float(heights[room.argmax()]) / 10)
        room[np.abs(heights / 10 - floors[-1]) < _HEADROOM] = 0
    return floors


def _cuts(
    floors: list[float], low: Floats, high: Floats, is_2d: Bools, is_ground: Bools
) -> list[tuple[float, Floats]]:
    """Each floor, with the height at which each piece is cut for it, or NaN."""
    cuts = [(0.0, np.where(is_2d, 0.0, np.nan))]
    heights = np.array(floors, np.float64)[:, None]
    is_cut = (low < heights + _CUT) & (high > heights + _CUT) & ~is_2d
    is_floor = is_ground & (np.abs(high - heights) < _STEP).any(axis=0)
    # Low cover, and what stands on a slope, is cut through its own middle.
    is_missed = ~(is_cut.any(axis=0) | is_floor | is_2d) & (high - low > _STEP)
    middle = (low + high) / 2
    storey = (heights[1:] <= middle).sum(axis=0)
    for index, floor in enumerate(floors):
        own = np.where(is_missed & (storey == index), middle, np.nan)
        cuts.append((floor, np.where(is_cut[index], floor + _CUT, own)))
    return cuts


def _cut(triangles: Floats, heights: Floats) -> tuple[Floats, Ints]:
    """The lines, all the same way round, in which triangles meet heights, and their rows."""
    is_above = triangles[..., 2] > heights[:, None]
    row = as_int64s(np.flatnonzero(is_above.sum(axis=1, dtype=np.int8) % 3))
    is_above, is_next_above = is_above[row], np.roll(is_above[row], -1, axis=1)
    ends = []
    for crosses in (is_above & ~is_next_above, ~is_above & is_next_above):
        corner = as_int64s(crosses.argmax(axis=1))
        a, b = (triangles[row, each].astype(np.float64) for each in (corner, (corner + 1) % 3))
        share = (heights[row] - a[:, 2]) / (b[:, 2] - a[:, 2])
        ends.append((a + (b - a) * share[:, None])[:, :2])
    return np.stack(ends, axis=1), row
