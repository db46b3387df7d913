"""Which place a point stands for."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

# In metres above a floor. A marker at eye height may be nearer to the storey over it.
_LOWEST, _HIGHEST = -0.5, 2.5


def nearest_place(
    positions: NDArray[np.float32 | np.float64],
    point: Sequence[float],
    reach: float,
    *,
    lift: float,
    is_2d: bool,
) -> tuple[int, float, bool]:
    """Its index, its distance and whether it is within reach. A floor under the point goes first.

    The distance is to the thief who stands there, between his feet and his origin, `lift` above.
    """
    x, y, z = (np.asarray(point, np.float64) - positions).T
    distances = np.hypot(x, y) if is_2d else np.hypot(np.hypot(x, z), y - np.clip(y, -lift, 0))
    is_under = (y + lift >= _LOWEST) & (y + lift <= _HIGHEST) & (np.hypot(x, z) <= reach)
    has_floor = not is_2d and bool(is_under.any())
    nearest = int((np.where(is_under, distances, np.inf) if has_floor else distances).argmin())
    return nearest, float(distances[nearest]), has_floor or bool(distances[nearest] <= reach)
