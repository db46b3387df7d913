"""Walls in a `World`: asking the caller's occluder, and a simple one made of boxes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..core.commands import RayResults
from ..core.replies import CastRays
from . import checks

Occluder: TypeAlias = Callable[[NDArray[np.float64], NDArray[np.float64]], ArrayLike]


def ask_occluder(occluder: Occluder | None, rays: CastRays) -> RayResults:
    if occluder is None:
        return RayResults(transmission=np.ones(rays.size))
    answer = occluder(rays.start.astype(np.float64), rays.end.astype(np.float64))
    try:
        transmissions = np.array(answer, np.float64)
    except (TypeError, ValueError):
        raise checks.wrong_type("the occluder's result", "numbers", answer) from None
    if transmissions.shape != (rays.size,):
        raise ValueError(
            f"occluder must return {rays.size} transmissions, not the shape {transmissions.shape}"
        )
    if not ((transmissions >= 0) & (transmissions <= 1)).all():
        raise ValueError("occluder must return transmissions from 0 to 1")
    return RayResults(transmission=transmissions)


class BoxOccluder:
    """Walls that are boxes along the axes, for `World(occluder=...)`."""

    def __init__(self) -> None:
        self._boxes: list[tuple[NDArray[np.float32], float]] = []

    def add(self, low: Sequence[float], high: Sequence[float], transmission: float = 0.0) -> None:
        """Add the box between two corners, which lets this share of a signal through."""
        # Rounded as positions are, so that whoever stands on a box isn't a hair inside it.
        corners = np.array([checks.point("low", low), checks.point("high", high)], np.float32)
        self._boxes.append((corners, checks.share("transmission", transmission)))

    def __call__(
        self, starts: NDArray[np.float64], ends: NDArray[np.float64]
    ) -> NDArray[np.float64]:
        """The product of the transmissions of the boxes that each segment enters."""
        transmissions = np.ones(len(starts))
        for corners, transmission in self._boxes:
            # Along each axis, the shares of the way at which the segment crosses the two faces.
            with np.errstate(divide="ignore", invalid="ignore"):
                crossings = (corners[:, None] - starts) / (ends - starts)
            enters = np.fmax.reduce(crossings.min(axis=0), axis=1)
            leaves = np.fmin.reduce(crossings.max(axis=0), axis=1)
            # As with Godot's rays, a box round the start doesn't count. Nor does one that the
            # segment only ends on, such as a listener's floor.
            transmissions[(enters >= 0) & (enters < 1) & (enters <= leaves)] *= transmission
        return transmissions
