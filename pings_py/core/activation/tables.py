"""Activation's rows, with the state that the core keeps beside each."""

from __future__ import annotations

import numpy as np

from ..columns import Bools, Floats, Ints, column
from ..commands import PutActivators, PutComponents, PutObservers
from ..table import Table
from .states import State

UNTOLD = -1


class Activators(PutActivators, Table):
    state: Ints = column(np.int32, State.HIDDEN_FAR)
    seen_at: Ints = column(np.int64)
    woken_until: Ints = column(np.int64)
    woken_by: Ints = column(np.int64)
    """The id of the ping's type."""
    told: Ints = column(np.int32, UNTOLD)
    """What the host last heard of it, packed into one number."""
    active: Bools = column(bool, False)


class Observers(PutObservers, Table):
    has_region: Bools = column(bool, False)
    centre: Floats = column(np.float32, width=3)
    region_space: Ints = column(np.int64)
    moved_at: Ints = column(np.int64)
    last_position: Floats = column(np.float32, width=3)
    last_teleports: Ints = column(np.int64)


class Components(PutComponents, Table):
    told: Ints = column(np.int32)
