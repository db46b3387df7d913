"""Objects' identities: where they are and what they are part of."""

from collections.abc import Callable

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
        """Whether each anchor is its root or lies below it."""
        ids = np.where(roots == NO_ID, NO_ID, ids)  # These needn't climb.
        return self._climb(ids, lambda rows, indices: self.id[indices] == roots[rows]) >= 0

    def nearest(self, ids: Ints, holders: Ints, values: Ints) -> Ints:
        """For each anchor, the value of the first of `holders` from it upwards, or -1.

        Of a holder that is listed twice, the later value stands.
        """
        value_of, known = np.full(self.size + 1, -1, np.int64), self.holds(holders)
        value_of[holders[known] & INDEX_MASK] = values[known]
        return value_of[self._climb(ids, lambda _, indices: value_of[indices] >= 0)]

    def _climb(self, ids: Ints, stops: Callable[[Ints, Ints], Bools]) -> Ints:
        """For each anchor, the index of the first from it upwards at which its row `stops`, or -1.

        All rows climb a level at a time.
        """
        found, rows = np.full(len(ids), -1, np.int64), np.arange(len(ids), dtype=np.int64)
        # The bound ends the climb even if a damaged file made the parents a cycle.
        for _ in range(self.size):
            known = self.holds(ids)
            rows, indices = rows[known], ids[known] & INDEX_MASK
            stopped = stops(rows, indices)
            found[rows[stopped]] = indices[stopped]
            if stopped.all():
                break
            rows, ids = rows[~stopped], self.parent[indices[~stopped]]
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
