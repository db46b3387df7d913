"""Objects' identities: where they are and what they are part of."""

import numpy as np

from ...protocol.columns import Bools, Ints, column
from ...protocol.commands import PutAnchors
from ...protocol.ids import INDEX_MASK, NO_ID
from .table import Table


class Anchors(PutAnchors, Table):
    reported_broken: Bools = column(bool, False)

    def are_within(self, ids: Ints, roots: Ints) -> Bools:
        """Whether each anchor is its root or lies below it. All rows climb a level at a time."""
        ids = np.where(roots == NO_ID, NO_ID, ids)  # These needn't climb.
        found, rows = np.zeros(len(ids), bool), np.arange(len(ids), dtype=np.int64)
        # The bound ends the climb even if a damaged file made the parents a cycle.
        for _ in range(self.size):
            known = self.holds(ids)
            rows, ids = rows[known], ids[known]
            arrived = found[rows] = ids == roots[rows]
            if arrived.all():
                break
            rows, ids = rows[~arrived], self.parent[ids[~arrived] & INDEX_MASK]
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
