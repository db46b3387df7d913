"""Objects' identities: where they are and what they are part of."""

from __future__ import annotations

import numpy as np

from ...protocol.columns import Bools, Ints, column
from ...protocol.commands import PutAnchors
from ...protocol.ids import INDEX_MASK, NO_ID
from .table import Table


class Anchors(PutAnchors, Table):
    reported_broken: Bools = column(bool, False)

    def are_present(self, ids: Ints) -> Bools:
        return self.holds(ids) & self.present.take(ids & INDEX_MASK, mode="clip")

    def are_within(self, ids: Ints, roots: Ints) -> Bools:
        """Whether each anchor is its root or lies below it. All rows climb a level at a time."""
        within = np.zeros(len(ids), bool)
        rows = (roots != NO_ID).nonzero()[0]
        ids = ids[rows]
        # The bound ends the climb even if a damaged file made the parents a cycle.
        for _ in range(self.size):
            known = self.holds(ids)
            found = known & (ids == roots[rows])
            within[rows[found]] = True
            climbing = known & ~found
            if not climbing.any():
                break
            rows, ids = rows[climbing], self.parent[ids[climbing] & INDEX_MASK]
        return within

    def nearest(self, ids: Ints, holders: Ints, values: Ints) -> Ints:
        """For each anchor, the value of the first of `holders` from it upwards, or -1.

        Of a holder that is listed twice, the later value stands.
        """
        value_of, known = np.full(self.size, -1), self.holds(holders)
        value_of[holders[known] & INDEX_MASK] = values[known]
        found = np.full(len(ids), -1)
        rows = np.arange(len(ids))
        for _ in range(self.size):
            known = self.holds(ids)
            rows, indices = rows[known], ids[known] & INDEX_MASK
            found[rows] = value_of[indices]
            climbing = found[rows] < 0
            if not climbing.any():
                break
            rows, ids = rows[climbing], self.parent[indices[climbing]]
        return found

    def report_broken(self, indices: Ints) -> list[str]:
        """Warn once of each position that isn't finite, and make it NaN: in range of nothing."""
        indices = indices[~np.isfinite(self.position[indices]).all(axis=1)]
        self.position[indices] = np.nan
        fresh = indices[~self.reported_broken[indices]]
        self.reported_broken[fresh] = True
        return [
            f"The position of {name} is not finite, so it is skipped until it is."
            for name in self.name[fresh]
        ]
