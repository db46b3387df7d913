"""Activation's rows, with the state that the core keeps beside each."""

import numpy as np

from ...protocol import commands as c
from ...protocol.columns import Bools, Identified, Ints, column
from ...protocol.ids import INDEX_MASK
from ...protocol.saved import SavedActivators, SavedObservers
from ..tables.table import Table

UNTOLD = -1
_RULES = ("anchor", "body", "ai_mode", "enabled")


class Activators(c.PutActivators, SavedActivators, Table):
    woken_by: Ints = column(np.int64)
    """The id of the ping's type."""
    told: Ints = column(np.int32, UNTOLD)
    """What the host last heard of it, packed into one number."""
    active: Bools = column(bool, False)

    def put(self, rows: Identified) -> Ints:
        """Coming on or off the screen leaves `version` alone, or a pan would redo all votes."""
        version = self.version
        same_rules = self.holds(rows.id).all() and all(
            np.array_equal(self.read(name)[rows.id & INDEX_MASK], rows.read(name))
            for name in _RULES
        )
        indices = super().put(rows)
        if same_rules:
            self.version = version
        return indices


class Observers(c.PutObservers, SavedObservers, Table):
    has_region: Bools = column(bool, False)
    region_space: Ints = column(np.int64)
    last_teleports: Ints = column(np.int64)


class Components(c.PutComponents, Table):
    told: Ints = column(np.int32)
