"""Places on a square lattice, as each kind of floor gives them."""

import math
from typing import NamedTuple

import numpy as np

from .....protocol.columns import Floats, Ints, indices_where

MOST_PLACES = 1 << 22
NO_PLACE = -1
SQUARE = np.array([(0, 0), (1, 0), (0, 1), (1, 1)], np.int64)
"""From the last column before a point, the four round it."""
_MIDDLE = 1 << 30


class Lattice(NamedTuple):
    cell: float
    points: Floats
    """On the floor."""
    columns: Ints
    """(n, 2) whole numbers of cells, along x and along the plan's other axis."""
    onwards: Ints
    """(n, 2): the place that a walker gets to by one step along each of those, or NO_PLACE."""

    def keep(self, places: Ints) -> "Lattice":
        numbers = np.full(len(self.points) + 1, NO_PLACE, np.int64)
        numbers[places] = np.arange(len(places), dtype=np.int64)
        onwards = numbers[self.onwards[places]]
        return Lattice(self.cell, self.points[places], self.columns[places], onwards)

    def coarser(self, factor: int) -> "Lattice":
        """The middle place of each square of so many cells. They have no steps."""
        if factor == 1:
            return self
        middles = self.keep(indices_where((self.columns % factor == factor // 2).all(axis=1)))
        return middles._replace(cell=self.cell * factor, columns=middles.columns // factor)

    def steps(self) -> Ints:
        """(m, 2) places. A diagonal needs all four sides of its square, so it cuts no corner."""
        own = np.arange(len(self.points), dtype=np.int64)
        east, south = np.vstack([self.onwards, [NO_PLACE, NO_PLACE]]).T
        east, south, across, down = east[:-1], south[:-1], south[east[:-1]], east[south[:-1]]
        is_square = (across == down) & (across != NO_PLACE)
        pairs = [
            np.stack([own, east], 1)[east != NO_PLACE],
            np.stack([own, south], 1)[south != NO_PLACE],
            np.stack([own, across], 1)[is_square],
            np.stack([east, south], 1)[is_square],
        ]
        return np.concatenate(pairs)


def keys_of(columns: Ints) -> Ints:
    """One number for each column, which sorts them row by row."""
    keys: Ints = (columns[:, 1] + _MIDDLE) * (2 * _MIDDLE) + columns[:, 0] + _MIDDLE
    return keys


def odd_parts(cell: float, widest: float) -> int:
    """How finely a cell must be cut for a walker to find his way, keeping its middle a place."""
    return math.ceil(cell / widest - 1e-6) | 1


def check_count(area: float, cell: float, widest: float = math.inf) -> None:
    """A cell that is wider than `widest` is cut into parts."""
    if not area <= MOST_PLACES * widest * widest:
        raise ValueError(
            f"the level is too large: it would take over {MOST_PLACES:,} places to find the ways "
            "in it. Map a part of it, or give it a navigation mesh"
        )
    if not area <= MOST_PLACES * cell * cell:
        least = 1.05 * math.sqrt(area / MOST_PLACES)
        raise ValueError(
            f"a cell of {cell:g} is too small for this level, which may have at most "
            f"{MOST_PLACES:,} places: make it at least {least:.2g}"
        )
