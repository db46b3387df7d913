"""A table that knows which rows have changed, so that its readers needn't look at the others."""

from __future__ import annotations

from itertools import takewhile
from typing import Self

import numpy as np

from ...protocol.columns import Identified, Ints
from .table import Table


class JournaledTable(Table):
    __slots__ = ("journal",)
    journal: dict[int, int]
    """The version in which each index last changed, the latest last. Frozen copies share it."""

    def __new__(cls, **_: object) -> Self:
        table = super().__new__(cls)
        table.journal = {}
        return table

    def put(self, rows: Identified) -> Ints:
        return self._note(super().put(rows))

    def remove(self, ids: Ints) -> Ints:
        return self._note(super().remove(ids))

    def changed_since(self, version: int) -> Ints:
        """The indices whose rows may differ in another version of this table, older or newer.

        A newer one may have indices past the end of this one. Version -1 has no rows.
        """
        if version < 0:
            return self.used_indices()
        version = min(version, self.version)
        news = takewhile(lambda entry: entry[1] > version, reversed(self.journal.items()))
        return np.array([index for index, _ in news], np.int64)

    def frozen(self, earlier: Self | None) -> Self:
        """A copy, which shares with an earlier one the columns that haven't changed since."""
        kept = {}
        if earlier and earlier.size == self.size:
            indices = self.changed_since(earlier.version)
            kept = {
                name: values
                for name, values in vars(earlier).items()
                if values.take(indices, 0).tolist() == self.read(name).take(indices, 0).tolist()
            }
        fresh = {name: values.copy() for name, values in vars(self).items() if name not in kept}
        copy = self.of(self.size, kept | fresh)
        copy.version, copy.journal = self.version, self.journal
        return copy

    def _note(self, indices: Ints) -> Ints:
        for index in indices.tolist():
            self.journal.pop(index, None)
            self.journal[index] = self.version
        return indices
