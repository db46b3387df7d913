"""What the core tells of minds' traces. It makes their ids, which count up from 1."""

import numpy as np

from .columns import Bools, Columns, Floats, Identified, Ints, Objects, column
from .ids import NO_ID


class TraceStates(Identified):
    """Traces as they are now. `source` and `told_by` are anchors, which may be gone."""

    mind: Ints = column(np.int64, NO_ID)
    source: Ints = column(np.int64, NO_ID)
    awareness: Floats = column(np.float64)
    position: Floats = column(np.float32, width=3)
    velocity: Floats = column(np.float32, width=3)
    strength: Floats = column(np.float64)
    sensed_at: Ints = column(np.int64)
    told_by: Ints = column(np.int64, NO_ID)
    is_noticed: Bools = column(bool, False)


class TraceChanges(TraceStates):
    """In order: a row for each new trace, each change of stage and each trace that is forgotten.

    Only in a change of stage does `before` differ from `after`.
    """

    time: Ints = column(np.int64)
    before: Objects = column(object, "")
    after: Objects = column(object, "")
    rank: Ints = column(np.int32)
    """Of `after` among the mind's stages, from 1. It is 0 for none."""
    report_radius: Floats = column(np.float64)
    """If above 0, the host has the mind report the trace."""
    report_occluded: Bools = column(bool, False)
    is_forgotten: Bools = column(bool, False)


class SearchPoints(Columns):
    """The likeliest first. The answer is None instead if the game has no map."""

    position: Floats = column(np.float32, width=3)
