"""The marks of scents, each as a small diamond."""

import numpy as np

from ....protocol.clock import to_seconds
from ....protocol.enums import RaySense
from ....protocol.ids import INDEX_MASK
from ....protocol.pictures import AskTrails
from ....protocol.replies import Patch
from ....protocol.typed import Int
from ...senses.scent.trail import freshness_of
from ...state.state import State
from .patches import patch_of

_DIAMOND = np.array([(1, 0, 0), (0, 0, 1), (-1, 0, 0), (0, 0, -1)], np.float64)
# Of the scent's radius. Marks are mostly a quarter of that apart, or more.
_HALF_WIDTH = 0.11


def trails_in(state: State, ask: AskTrails) -> Patch | None:
    pings, corners, levels = state.pings, [], []
    rows = pings.used_indices()
    senses = state.scene.entities.types.read("sense")[pings.read("type")[rows] & INDEX_MASK]
    rows = rows[(senses == RaySense.SCENT) & (pings.read("space")[rows] == ask.space)][: ask.most]
    row: Int
    for row in rows.tolist():
        marks = np.asarray(pings.read("trail")[row], np.float64).reshape(-1, 4)
        marks = marks[-(ask.most // len(rows)) :]
        shape = _DIAMOND[:, (0, 2, 1)] if pings.read("is_2d")[row] else _DIAMOND
        half_width = _HALF_WIDTH * min(float(pings.read("radius")[row]), 1e6)
        corners.append((marks[:, None, :3] + half_width * shape).reshape(-1, 3))
        ages = to_seconds(state.now - int(pings.start[row])) - marks[:, 3]
        lasts = float(pings.read("lasts")[row])
        levels += [freshness_of(age, lasts) for age in ages.tolist()]
    if not levels:
        return None
    counts = np.full(len(levels), len(_DIAMOND), np.int32)
    return patch_of(np.concatenate(corners), counts, np.repeat(levels, counts))
