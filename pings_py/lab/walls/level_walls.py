"""The occluder, with what has changed since the export: colliders that are off, or have moved."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ...api.walls import Walls
from ...formats.colliders.outlines import outlines_of
from ...formats.colliders.placing import frames_of
from ...formats.colliders.rows import Colliders, Outlines
from ...protocol import checks
from ...protocol.columns import Bools, Floats, Ints
from ...protocol.commands import RayHits, WallSpans
from ...protocol.constants import ALL_LAYERS
from ...protocol.enums import RaySense
from ...protocol.replies import CastRays
from .geometry import Geometry
from .scenery import Layer, Scenery
from .survey import Survey

_KEPT_LAYERS = 8


class _Shared:
    """What copies have in common, each part made when it is first needed."""

    def __init__(self, colliders: Colliders) -> None:
        self.colliders = colliders
        self.geometry = lru_cache(1)(lambda: Geometry(colliders))
        self.layer = lru_cache(_KEPT_LAYERS)(self._layer)
        self.bodies_below: dict[str, list[int]] = {".": []}
        for body, path in enumerate(colliders.bodies.path):
            names = path.split("/")
            for count in range(1, len(names) + 1):
                self.bodies_below.setdefault("/".join(names[:count]), []).append(body)
            if names[0] not in ("", "."):
                self.bodies_below["."].append(body)

    def _layer(self, chosen: bytes) -> Layer:
        geometry, pieces = self.geometry(), np.flatnonzero(np.frombuffer(chosen, bool))
        return Layer(geometry, pieces, geometry.frames[pieces])


class LevelWalls(Walls):
    """A level's colliders. A path is a node's, and stands for all of them at or below it."""

    def __init__(self, colliders: Colliders) -> None:
        self._shared = _Shared(colliders)
        # These are replaced and never changed, so copies can share them.
        self._is_disabled: Bools = colliders.pieces.disabled
        self._shares: Floats = colliders.bodies.shares()
        self._moves: dict[str, Floats] = {}
        self._sceneries: dict[tuple[int, int], Scenery | None] = {}

    def has(self, path: str) -> bool:
        return bool(self._shared.bodies_below.get(path))

    @property
    def paths(self) -> list[str]:
        """Those of the bodies that have a shape."""
        geometry = self._shared.geometry()
        return list(dict.fromkeys(geometry.bodies.path[np.unique(geometry.body)]))

    def as_a_box(self, path: str) -> tuple[Floats, Floats, float]:
        """The middle and the size of a body's bounds in Godot, and the share that passes it."""
        geometry = self._shared.geometry()
        own = np.flatnonzero(np.isin(geometry.body, self._bodies_at(path)))
        low, high = geometry.models.bounds[geometry.shape[own]].transpose(1, 0, 2)
        axes, origins = geometry.frames[own, :3], geometry.frames[own, 3]
        middles = np.einsum("ni,nij->nj", (low + high) / 2, axes) + origins
        halves = np.einsum("ni,nij->nj", (high - low) / 2, np.abs(axes))
        low, high = (middles - halves).min(axis=0), (middles + halves).max(axis=0)
        is_off = self._is_disabled[geometry.rows[own]]
        share = np.where(is_off, 1, self._shares[geometry.body[own], 0]).min()
        return (low + high) / 2, np.maximum(high - low, geometry.skin), float(share)

    def disable(self, path: str) -> None:
        """Take colliders away, as when a door opens."""
        self._is_disabled = self._is_disabled | self._pieces_at(path)
        self._changed()

    def enable(self, path: str) -> None:
        """Put them back, or put in those whose shapes were disabled in Godot."""
        self._is_disabled = self._is_disabled & ~self._pieces_at(path)
        self._changed()

    def muffle(self, path: str, transmission: float) -> None:
        """Give them another plain share. Sight and scent follow if they had the same in Godot."""
        bodies = self._bodies_at(path)
        exported = self._shared.colliders.bodies.shares()[bodies]
        follows = exported == exported[:, :1]
        shares = self._shares.copy()
        shares[bodies] = np.where(follows, checks.share("transmission", transmission), exported)
        self._shares = shares
        self._changed()

    def move(self, path: str, shift: Sequence[float], rotation: ArrayLike | None = None) -> None:
        """Put each point `p` that they had in Godot at `rotation @ p + shift`.

        Of two paths above a collider, the longer counts.
        """
        self._bodies_at(path)
        matrix = np.eye(3) if rotation is None else np.asarray(rotation, np.float64)
        if matrix.shape != (3, 3) or not np.abs(matrix @ matrix.T - np.eye(3)).max() < 0.01:
            raise ValueError("rotation must be a 3 x 3 matrix that only turns")
        move = np.vstack([matrix.T, checks.point("shift", shift)])
        if not np.array_equal(move, self._moves.get(path, np.eye(4, 3))):
            self._moves, self._sceneries = self._moves | {path: move}, {}

    def copy(self) -> Self:
        """Walls that can be changed apart from these."""
        return copy.copy(self)

    def hits(self, rays: CastRays) -> RayHits:
        kinds = (rays.read("mask") & ALL_LAYERS) * len(RaySense) + rays.read("sense")
        is_mixed = (kinds != kinds[:1]).any()
        parts = []
        for kind in (np.unique(kinds) if is_mixed else kinds[:1]).tolist():
            if scenery := self._scenery(*divmod(kind, len(RaySense))):
                rows = np.flatnonzero(kinds == kind)
                spans = Survey(scenery, rays.take(rows) if is_mixed else rays).spans()
                spans.ray[:] = rows[spans.ray]
                parts.append(spans)
        return RayHits(rays.size, WallSpans.join(parts or [WallSpans()]))

    def outlines(self, floors: Sequence[float] | None = None, *, is_2d: bool = False) -> Outlines:
        colliders = self._shared.colliders
        pieces, frames = colliders.pieces.copy(), frames_of(colliders.pieces)
        self._carry(pieces.body, frames)
        pieces.axis_x[:], pieces.axis_y[:], pieces.axis_z[:], pieces.origin[:] = frames.swapaxes(
            0, 1
        )
        pieces.disabled[:] = self._is_disabled
        bodies = colliders.bodies.copy()
        bodies.transmission[:], bodies.sight_transmission[:], _ = self._shares.T
        return outlines_of(replace(colliders, bodies=bodies, pieces=pieces), floors)

    def _changed(self) -> None:
        self._sceneries = {}
        self.version += 1

    def _bodies_at(self, path: str) -> list[int]:
        if not self.has(checks.text("path", path)):
            raise ValueError(f"the level has no collider at or below {path!r}")
        return self._shared.bodies_below[path]

    def _pieces_at(self, path: str) -> Bools:
        return np.isin(self._shared.colliders.pieces.body, self._bodies_at(path))

    def _move_of_bodies(self) -> Ints:
        """Each one's place in `_moves`, or -1."""
        move_of = np.full(self._shared.colliders.bodies.size, -1)
        by_depth = sorted(enumerate(self._moves), key=lambda each: len(each[1].removeprefix(".")))
        for index, path in by_depth:
            move_of[self._shared.bodies_below[path]] = index
        return move_of

    def _carry(self, bodies: Ints, frames: Floats) -> None:
        moves = np.array([*self._moves.values(), np.eye(4, 3)])[self._move_of_bodies()[bodies]]
        frames[:] = frames @ moves[:, :3]
        frames[:, 3] += moves[:, 3]

    def _scenery(self, mask: int, sense: int) -> Scenery | None:
        """None if nothing can be met."""
        if (mask, sense) not in self._sceneries:
            geometry, shares = self._shared.geometry(), self._shares[:, sense]
            is_wall = (geometry.bodies.layers & mask != 0) & (shares < 1)
            is_met = is_wall[geometry.body] & ~self._is_disabled[geometry.rows]
            has_moved = (self._move_of_bodies() >= 0)[geometry.body]
            still, moved = is_met & ~has_moved, np.flatnonzero(is_met & has_moved)
            layers = [self._shared.layer(still.tobytes())] if still.any() else []
            if len(moved):
                frames = geometry.frames[moved]
                self._carry(geometry.body[moved], frames)
                layers.append(Layer(geometry, moved, frames))
            scenery = Scenery(geometry, shares, layers) if layers else None
            self._sceneries[mask, sense] = scenery
        return self._sceneries[mask, sense]
