"""Grids of tiles. A cell holds the number of its kind, and kind 0 is open."""

from __future__ import annotations

from enum import IntEnum

import numpy as np

from .columns import Bools, Floats, Identified, Ints, Objects, column


class OfKind(IntEnum):
    """The numbers that describe one kind of tile. The first five are shares that it lets pass."""

    WAY = 0
    """Of a sound that finds its own way."""
    PLAIN = 1
    """Of a ray, like the next two. They are 1 if it has a collider, which the ray meets itself."""
    SIGHT = 2
    SCENT = 3
    AT_MOST = 4
    """Of a straight line through its cell: 1 if its collider fills only a part of that."""
    OUTLINE_START = 5
    """Such a collider is the rows of `outlines` from this up to the next."""
    OUTLINE_END = 6


class PutTiles(Identified):
    """Grids, without their cells. One lies in the plane of x and z or, if `is_upright`, x and y."""

    name: Objects = column(object, "")
    space: Ints = column(np.int64)
    is_upright: Bools = column(bool, False)
    frame: Objects = column(object, ())
    """Three points of that plane: the centre of cell (0, 0), and the steps along u and along v."""
    is_hex: Bools = column(bool, False)
    """Then those steps are to two neighbours that also touch each other."""
    skin: Floats = column(np.float64)
    kinds: Objects = column(object, ())
    """The numbers of `OfKind`, for one kind after another."""
    outlines: Objects = column(object, ())
    """Points, in cells from a cell's centre. Each polygon turns from u towards v, repeats its first
    point, and ends with NaN.
    """
    tile_keys: Objects = column(object, ())
    """For `ReadTileMaps`: those of the tiles that aren't open, in rising order. From its high bits
    down, a key has a tile's source, atlas x and atlas y in 16 bits each, its alternative in 12 and
    its flips in 3. A flipped tile with no key of its own takes that of the unflipped one.
    """
    tile_kinds: Objects = column(object, ())
    """The kind of each of those."""
    layout: Objects = column(object, ())
    """For `ReadTileMaps`: the u and v of Godot's cells (0, 0), (1, 0), (0, 1) and (1, 1), and of
    the steps by two cells along its x and along its y.
    """


class PaintTiles(Identified):
    """Rectangles of cells, each in the grid with its `id`."""

    u: Ints = column(np.int32)
    v: Ints = column(np.int32)
    width: Ints = column(np.int32, 1)
    cells: Objects = column(object, ())
    """The bytes of their kinds, row by row, in 16 bits each."""


class ReadTileMaps(Identified):
    """Cells as a TileMapLayer's `tile_map_data` has them."""

    data: Objects = column(object, ())
    is_whole: Bools = column(bool, False)
    """Whether every other cell is now open."""
