"""Navigation meshes with their links, and the doors that every map of open space obeys."""

from __future__ import annotations

import numpy as np

from .columns import Bools, Floats, Identified, Ints, Objects, column


class PutPolygons(Identified):
    """The shapes of navigation meshes, apart from their places, which are quicker to send."""

    vertices: Objects = column(object, ())
    """(n, 3) points."""
    corners: Objects = column(object, ())
    """The indices of all polygons' vertices, one polygon after another."""
    counts: Objects = column(object, ())
    """How many corners each polygon has."""


class PutMeshes(Identified):
    """Navigation meshes: `polygons`, placed by an origin and three axes."""

    space: Ints = column(np.int64)
    polygons: Ints = column(np.int64)
    origin: Floats = column(np.float32, width=3)
    axis_x: Floats = column(np.float32, width=3)
    axis_y: Floats = column(np.float32, width=3)
    axis_z: Floats = column(np.float32, width=3)
    is_2d: Bools = column(bool, False)
    """Then it lies along x and y. Otherwise y is up."""
    margin: Floats = column(np.float64)
    """How far beside it a point may be, and still belong to it."""
    hover: Floats = column(np.float64)
    """How far it may lie above the real floor."""
    gap: Floats = column(np.float64)
    """The widest gap across which its edges join those of another mesh that allows as much."""
    stops_rays: Bools = column(bool, False)
    """Whether its edges are walls to rays, for a host that has none of its own."""


class PutLinks(Identified):
    """Straight ways between two places on meshes, such as ladders. They lead both ways."""

    space: Ints = column(np.int64)
    start: Floats = column(np.float32, width=3)
    end: Floats = column(np.float32, width=3)


class PutDoors(Identified):
    """Boxes, placed as rooms are. A way pays `transmission` when it enters one."""

    name: Objects = column(object, "")
    space: Ints = column(np.int64)
    centre: Floats = column(np.float32, width=3)
    half_x: Floats = column(np.float32, width=3)
    half_y: Floats = column(np.float32, width=3)
    half_z: Floats = column(np.float32, width=3)
    transmission: Floats = column(np.float64)
    stops_rays: Bools = column(bool, False)
    """Whether it is a wall to rays too, which the host doesn't know of."""
