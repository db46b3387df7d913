"""The few bands into which a heat map's values fall, each with its colour."""

import numpy as np
from numpy.typing import NDArray

from ...protocol.constants import HEARD_BANDS, SPOTTED_BANDS
from ..heat.heat_map import HeatMap


def bands_of(heat: HeatMap) -> NDArray[np.int64]:
    """For each place, an index of `HEAT_COLOURS`."""
    if heat.kind == "sight":
        passed = [heat.values < edge for _, edge in SPOTTED_BANDS[1:]]
    else:
        passed = [heat.values > edge for _, edge in HEARD_BANDS[1:]]
    return np.asarray(np.sum(passed, axis=0), np.int64)


def band_names(heat: HeatMap) -> list[str]:
    return [name for name, _ in (SPOTTED_BANDS if heat.kind == "sight" else HEARD_BANDS)]
