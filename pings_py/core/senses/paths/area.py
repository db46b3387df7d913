"""What is also asked of any map of open space: its places near a point, and their neighbours."""

from typing import NamedTuple

import numpy as np

from ....protocol.checks import Point
from ....protocol.columns import Columns, Floats, Ints, column


class Spread(NamedTuple):
    """The question: where something can get to from a point."""

    space: int
    start: Point
    length: float
    """Of the longest way."""
    least_share: float = 0.0
    """It crosses only what lets more than this pass. Just under 1, every door stops it."""
    keeps_to_grids: bool = False
    """Whether, from a start on a grid, the open space round the grids is left out."""
    most_places: int = 1 << 18


class Places(Columns):
    """Open cells or polygons, the nearest first."""

    key: Ints = column(np.int64)
    """The same from one answer to the next, while the map keeps its shape."""
    position: Floats = column(np.float32, width=3)
    area: Floats = column(np.float64)
    length: Floats = column(np.float64)
    """Of the shortest way to it, roughly."""
    transmission: Floats = column(np.float64, 1.0)
    """Along that way."""
    end: Ints = column(np.int32)
    """Its outline is the rows of `Area.outlines` from the last place's `end` up to this."""


class Area(NamedTuple):
    places: Places
    neighbours: Ints
    """(n, 2) rows of `places` between which one can step. Each pair is listed once."""
    outlines: Floats
    """(n, 3) corners."""
    is_cut: bool = False
    """Whether it stops short, at `most_places`."""
