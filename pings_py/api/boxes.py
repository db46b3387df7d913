"""A simple occluder, made of boxes."""

from collections.abc import Sequence
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..protocol import checks
from ..protocol.columns import Bools, Floats, Ints, as_int64s
from ..protocol.commands import RayHits, WallSpans
from ..protocol.constants import BROAD_WALL, DEEPEST_LAMP, OFF_CENTRE, SKIN
from ..protocol.enums import RaySense
from ..protocol.replies import CastRays
from .walls import Walls

if TYPE_CHECKING:
    from ..formats.colliders.rows import Outlines

_CORNERS = np.array(list(product((-SKIN, SKIN), repeat=3)), np.float64)
# A box that a ray meets for less than this, at one of its ends, is only touched.
_TOUCH = 1e-4


class _Box(NamedTuple):
    corners: Floats
    """The low one and the high one."""
    shares: Floats
    """What it lets through, by RaySense."""
    name: str

    def holds(self, points: Floats, margin: float = 0.0) -> Bools:
        low, high = self.corners
        held: Bools = np.all((low - margin <= points) & (points <= high + margin), axis=-1)
        return held


class BoxOccluder:
    """Walls that are boxes along the axes, for `World(occluder=...)`."""

    def __init__(self) -> None:
        self._walls = _Boxes()

    def add(
        self,
        low: Sequence[float],
        high: Sequence[float],
        transmission: float = 0.0,
        *,
        name: str | None = None,
        sight_transmission: float | None = None,
        scent_transmission: float | None = None,
    ) -> None:
        """Add the box between two corners, which lets this share of a signal through.

        Sight and light, and scent, get the same share unless they are given their own.
        """
        # Rounded as positions are, so that whoever stands on a box isn't a hair inside it.
        corners = np.array([checks.point("low", low), checks.point("high", high)], np.float32)
        plain = checks.share("transmission", transmission)
        own = {"sight_transmission": sight_transmission, "scent_transmission": scent_transmission}
        others = [plain if each is None else checks.share(key, each) for key, each in own.items()]
        shares = np.array([plain, *others], np.float64)
        boxes = self._walls.boxes
        name = f"box {len(boxes) + 1}" if name is None else checks.name("name", name)
        boxes.append(_Box(np.sort(corners, axis=0).astype(np.float64), shares, name))
        self._walls.version += 1

    def __call__(
        self, starts: NDArray[np.float64], ends: NDArray[np.float64]
    ) -> NDArray[np.float64]:
        """The product of the transmissions of the boxes that each segment has a part in."""
        return self._walls(starts, ends)


class _Boxes(Walls):
    def __init__(self) -> None:
        self.boxes: list[_Box] = []

    def hits(self, rays: CastRays) -> RayHits:
        return _hits_of(self.boxes, rays)

    def outlines(self, floors: Sequence[float] | None = None, *, is_2d: bool = False) -> "Outlines":
        from ..formats.colliders.outlines import outlines_of_boxes  # Seldom needed.

        corners = np.array([box.corners for box in self.boxes], np.float64).reshape(-1, 2, 3)
        shares = np.array([box.shares for box in self.boxes], np.float64).reshape(-1, 3)
        return outlines_of_boxes(corners, shares, [box.name for box in self.boxes], floors, is_2d)


def walls_of(occluder: object) -> Walls | None:
    """What is behind one of our occluders. None for any other, and for a subclass that answers in
    its own way.
    """
    if isinstance(occluder, BoxOccluder) and type(occluder).__call__ is BoxOccluder.__call__:
        return occluder._walls
    return occluder if isinstance(occluder, Walls) else None


def _hits_of(boxes: list[_Box], rays: CastRays) -> RayHits:
    senses, from_portal = rays.read("sense"), rays.read("from_portal")
    points = np.concatenate([rays.start, rays.end]).astype(np.float64)
    starts, ends = np.split(_on_open_side(boxes, points), 2)
    fixtures = _seat_lamps(boxes, ends, as_int64s(rays.read("light").nonzero()[0]))
    ways = ends - starts
    lengths = np.linalg.norm(ways, axis=1)
    parts = [WallSpans()]
    for wall, box in enumerate(boxes):
        # Along each axis, the shares of the way at which the segment crosses the two faces.
        with np.errstate(divide="ignore", invalid="ignore"):
            faces = (box.corners[:, None] - starts) / ways
        enters = np.fmax.reduce(faces.min(axis=0), axis=1, initial=0)
        leaves = np.fmin.reduce(faces.max(axis=0), axis=1, initial=1)
        ray = as_int64s(((enters <= leaves) & (lengths > 2 * _TOUCH)).nonzero()[0])
        ray = ray[np.minimum(leaves[ray], 1 - enters[ray]) * lengths[ray] > _TOUCH]
        ray = ray[box.shares[senses[ray]] < 1]
        if len(ray):
            spans = WallSpans(
                ray=ray,
                wall=np.full(len(ray), wall, np.int64),
                enters=enters[ray] * lengths[ray],
                leaves=leaves[ray] * lengths[ray],
                transmission=box.shares[senses[ray]],
                is_own=from_portal[ray] & (enters[ray] == 0) | np.isin(ray, fixtures.get(wall, ())),
                name=[box.name] * len(ray),
                point=starts[ray] + ways[ray] * enters[ray, None],
            )
            parts.append(spans)
    return RayHits(len(starts), WallSpans.join(parts))


def _seat_lamps(boxes: list[_Box], ends: Floats, to_lamps: Ints) -> dict[int, Ints]:
    """Moves each lamp that is sunk in a wall to its nearer side.

    Returns, by box, the rays to the other lamps in it, whose fixture it is.
    """
    fixtures = {}
    for wall, box in enumerate(boxes if len(to_lamps) else ()):
        rays = to_lamps[box.holds(ends[to_lamps])]
        if box.shares[RaySense.SIGHT] or not len(rays):
            continue
        depths = np.abs(ends[rays, None] - box.corners)  # By ray, side and axis.
        near, far = depths.min(axis=1), depths.max(axis=1)
        row, axis = np.arange(len(rays), dtype=np.int64), as_int64s(near.argmin(axis=1))
        is_buried = near[row, axis] > DEEPEST_LAMP * SKIN
        is_sunk = ~is_buried & (far[row, axis] > OFF_CENTRE * near[row, axis])
        far[row, axis] = np.inf
        is_sunk &= (far >= BROAD_WALL * SKIN).all(axis=1)
        side = as_int64s(depths[row, :, axis].argmin(axis=1))
        outside = box.corners[side, axis] + (2 * side - 1) * SKIN
        ends[rays[is_sunk], axis[is_sunk]] = outside[is_sunk]
        fixtures[wall] = rays[~is_sunk & ~is_buried]
    return fixtures


def _on_open_side(boxes: list[_Box], points: Floats) -> Floats:
    """Each point on a surface goes to the middle of the free corners of a small cube round it."""
    is_free = np.ones((len(points), len(_CORNERS)), bool)
    for box in boxes:
        near = as_int64s(box.holds(points, SKIN).nonzero()[0])
        if len(near):
            held = box.holds(points[near, None] + _CORNERS)
            # One that is deep in smoke still stands on its floor.
            is_free[near] &= ~held | held.all(axis=1, keepdims=True)
    moved: Floats = points + is_free @ _CORNERS / np.maximum(is_free.sum(axis=1, keepdims=True), 1)
    return moved
