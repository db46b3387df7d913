"""Walls in a `World`: asking the caller's occluder."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...protocol import checks
from ...protocol.commands import RayHits, RayResults
from ...protocol.replies import CastRays
from ..boxes import walls_of

Occluder: TypeAlias = Callable[[NDArray[np.float64], NDArray[np.float64]], ArrayLike]


def ask_occluder(occluder: Occluder | None, rays: CastRays) -> RayHits | RayResults:
    if occluder is None:
        return RayResults(transmission=np.ones(rays.size))
    if walls := walls_of(occluder):
        return walls.hits(rays)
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
