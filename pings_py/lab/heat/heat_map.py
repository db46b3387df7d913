"""What a heat map holds."""

from collections.abc import Sequence, Sized
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ...protocol import checks
from .nearest import nearest_place

NOBODY = -1
# In cells. A navigation mesh keeps the agent's radius from the walls, and a marker may not.
_FURTHEST_ASIDE = 2.0


@dataclass(frozen=True, eq=False, repr=False)
class HeatMap:
    """A value for each place where one can walk. Made by `Level.noise_map` and `sight_map`."""

    kind: Literal["noise", "sight"]
    """Which of the two it is."""
    caption: str
    """What it shows, in a few words."""
    positions: NDArray[np.float32]
    """(n, 3): where the thief's origin is as he stands at each place."""
    values: NDArray[np.float64]
    """Of a noise: the highest attenuation with which it is heard, or 0. Of sight: the seconds until
    he is spotted, or infinity.
    """
    who: NDArray[np.int32]
    """Who hears it best or spots him first, as an index of `names`, or -1."""
    names: list[str]
    """The paths of those listeners."""
    strengths: NDArray[np.float64]
    """The highest attenuation that `preview` gives there. For a noise, these are the values."""
    times: NDArray[np.float64]
    """The seconds into the patrols at which each place has its value."""
    storeys: NDArray[np.int32]
    """From 0 up. All are 0 unless some places lie above others."""
    cell: float
    """The side of the square that each place stands for."""
    lift: float
    """How far the positions are above the floor."""
    is_2d: bool
    """Whether the places lie along x and y."""

    def at(self, point: Sequence[float]) -> float:
        """The value of the nearest place. A point that has none near it raises `ValueError`."""
        return float(self.values[self._nearest(point)])

    def who_at(self, point: Sequence[float]) -> str | None:
        """The path of the listener that gives the nearest place its value, if any does."""
        who = int(self.who[self._nearest(point)])
        return None if who == NOBODY else self.names[who]

    def __repr__(self) -> str:
        return f"<HeatMap of {len(self.values):,} places, {self.cell:g} apart: {self.caption}>"

    def _nearest(self, point: Sequence[float]) -> int:
        is_pair = self.is_2d and isinstance(point, Sized) and len(point) == 2
        point = checks.point("point", (*point, 0) if is_pair else point)
        reach = max(_FURTHEST_ASIDE * self.cell, 1.0 * (not self.is_2d))
        nearest, _, is_near = nearest_place(
            self.positions, point, reach, lift=self.lift, is_2d=self.is_2d
        )
        if not is_near:
            where = _words(self.positions[nearest].tolist())
            raise ValueError(f"nobody can walk at {_words(point)}; the nearest place is {where}")
        return nearest


def _words(point: Sequence[float]) -> str:
    return "(" + ", ".join(f"{each:.6g}" for each in point) + ")"
