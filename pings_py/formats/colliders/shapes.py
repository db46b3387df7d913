"""The triangles of each kind of shape. Seen from outside, their corners run anticlockwise.

A 2D shape becomes the sides of a prism, which goes on to either side of the plane z = 0.
"""

from collections.abc import Callable

import numpy as np

from ...protocol.columns import Floats, Ints

LINES = "lines"
"""The one kind whose faces look both ways."""
HOLLOW = ("mesh", "heights", LINES)
"""The kinds that are only surfaces. The others are convex, and have an inside."""

# How far a world boundary goes on, in metres as in Jolt, and in pixels.
_ENDLESS, _ENDLESS_2D = 1e3, 1e5
_PRISM = 64.0
_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)], np.float64)


def triangles_of(kind: str, numbers: Floats, sides: int) -> Floats:
    """(n, 3, 3). A circle gets this many sides, a multiple of 4."""
    if kind not in _KINDS:
        raise ValueError(f"there is no kind of shape {kind!r:.40}")
    triangles = _KINDS[kind](np.asarray(numbers, np.float64).ravel(), sides)
    whole: Floats = triangles[np.isfinite(triangles).all(axis=(1, 2))]  # A height map has holes.
    return whole


def normals_of(triangles: Floats) -> Floats:
    """Each is twice as long as its triangle's area."""
    return np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])


def _sheet(grid: Floats) -> Floats:
    """Two triangles for each cell of (rows, columns, 3) points, split as in Godot's height maps."""
    a, b, c, d = grid[:-1, :-1], grid[1:, :-1], grid[:-1, 1:], grid[1:, 1:]
    return np.stack([a, b, c, c, b, d], axis=2).reshape(-1, 3, 3)


def _lathe(profile: Floats, ring: Floats) -> Floats:
    """The solid that has, at each height of `profile` from the top down, `ring` at that scale."""
    ring = np.concatenate([ring, ring[:1]])[::-1]
    grid = np.empty((len(profile), len(ring), 3), np.float64)
    grid[..., ::2], grid[..., 1] = profile[:, :1, None] * ring, profile[:, 1:]
    triangles = _sheet(grid)
    whole: Floats = triangles[normals_of(triangles).any(axis=1)]
    return whole


def _circle(sides: int) -> Floats:
    """As far outside the unit circle at its corners as it is inside between them."""
    angles = (np.arange(sides, dtype=np.float64) + 0.5) * 2 * np.pi / sides
    corners: Floats = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    return corners * (2 / (1 + float(np.cos(np.pi / sides))))


def _column(height: float, ring: Floats) -> Floats:
    profile = np.array([(0, 0.5), (1, 0.5), (1, -0.5), (0, -0.5)], np.float64)
    return _lathe(profile * (1, height), ring)


def _box(size: Floats, _: int = 0) -> Floats:
    x, y, z = size
    return _column(y, _SQUARE * (x / 2, z / 2))


def _cylinder(numbers: Floats, sides: int) -> Floats:
    radius, height = numbers
    return _column(height, radius * _circle(sides))


def _stadium(numbers: Floats, sides: int) -> Floats:
    radius, height = numbers
    ring: Floats = radius * _circle(sides)
    ring[:, 1] += np.sign(ring[:, 1]) * max(height / 2 - radius, 0)
    return ring


def _capsule(numbers: Floats, sides: int) -> Floats:
    ring = _stadium(numbers, sides)
    half = np.roll(ring, sides // 4, axis=0)[: sides // 2][::-1]
    poles = half[[0, -1]] * (0, 1)
    return _lathe(np.concatenate([poles[:1], half, poles[1:]]), _circle(sides))


def _convex(numbers: Floats, _: int) -> Floats:
    """Adds the points to the hull one by one, the outermost first."""
    points = np.unique(numbers.reshape(-1, 3), axis=0)
    if len(points) < 3:
        return np.empty((0, 3, 3), np.float64)
    points = points[np.argsort(-((points - points.mean(axis=0)) ** 2).sum(axis=1), kind="stable")]
    # A tiny shake leaves no four in one plane, where rounding would decide what a point can see.
    shake = np.sin(np.arange(points.size, dtype=np.float64) ** 2).reshape(-1, 3)
    points += shake * 1e-6 * np.ptp(points, axis=0).max()
    faces: Ints = np.array([(0, 1, 2), (0, 2, 1)], np.int64)
    normals = normals_of(points[faces])
    for index in range(3, len(points)):
        is_seen = ((points[index] - points[faces[:, 0]]) * normals).sum(axis=1) > 0
        seen = faces[is_seen].tolist()
        edges = {edge for a, b, c in seen for edge in ((a, b), (b, c), (c, a))}
        if rim := [(a, b, index) for a, b in sorted(edges) if (b, a) not in edges]:
            added = np.array(rim, np.int64)
            faces = np.concatenate([faces[~is_seen], added])
            normals = np.concatenate([normals[~is_seen], normals_of(points[added])])
    hull: Floats = points[faces]
    return hull


def _heights(numbers: Floats, _: int) -> Floats:
    width, depth = int(numbers[0]), int(numbers[1])
    heights = numbers[2:].reshape(depth, width)
    z, x = np.indices((depth, width), np.float64)
    heights = np.where(np.abs(heights) < 1e30, heights, np.nan)
    return _sheet(np.stack([x - (width - 1) / 2, heights, z - (depth - 1) / 2], axis=-1))


def _boundary(numbers: Floats, _: int) -> Floats:
    up = numbers[:3] / np.sqrt((numbers[:3] ** 2).sum())
    along = np.cross(up, np.eye(3, dtype=np.float64)[np.abs(up).argmin()])
    along /= np.sqrt((along**2).sum())
    box = _box(np.full(3, 2 * _ENDLESS, np.float64))
    box[..., 1] += numbers[3] - _ENDLESS
    turned: Floats = box @ np.stack([along, up, np.cross(along, up)])
    return turned


def _lines(numbers: Floats, _: int = 0) -> Floats:
    starts, ends = numbers[: len(numbers) // 4 * 4].reshape(-1, 2, 2).transpose(1, 0, 2)
    triangles = np.empty((len(starts), 6, 3), np.float64)
    triangles[..., :2] = np.stack([starts, ends, ends, starts, ends, starts], axis=1)
    triangles[..., 2] = np.array([-1, -1, 1, -1, 1, 1], np.float64) * _PRISM
    return triangles.reshape(-1, 3, 3)


def _polygon(numbers: Floats, _: int = 0) -> Floats:
    points = numbers.reshape(-1, 2)
    after = np.roll(points, -1, axis=0)
    area = (points[:, 0] * after[:, 1] - points[:, 1] * after[:, 0]).sum()
    return _lines(np.hstack([points, after] if area > 0 else [after, points]).ravel())


def _boundary_2d(numbers: Floats, _: int) -> Floats:
    x, y = numbers[:2] / np.hypot(*numbers[:2])
    corners = _SQUARE * _ENDLESS_2D + (numbers[2] - _ENDLESS_2D, 0)
    return _polygon(corners @ np.array([(x, y), (-y, x)], np.float64))


_KINDS: dict[str, Callable[[Floats, int], Floats]] = {
    "box": _box,
    "cylinder": _cylinder,
    "capsule": _capsule,
    "convex": _convex,
    "mesh": lambda numbers, _: numbers.reshape(-1, 3, 3)[:, ::-1],  # Godot's run clockwise.
    "heights": _heights,
    "boundary": _boundary,
    "rectangle": lambda size, _: _polygon(_SQUARE * size / 2),
    "capsule_2d": lambda numbers, sides: _polygon(_stadium(numbers, sides)),
    "polygon": _polygon,
    LINES: _lines,
    "boundary_2d": _boundary_2d,
}
