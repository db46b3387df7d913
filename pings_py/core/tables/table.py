"""Columns addressed by id."""

from itertools import takewhile
from typing import Self

import numpy as np

from ...protocol.columns import Bools, Identified, Ints, greatest
from ...protocol.ids import INDEX_MASK, NO_ID

# Hosts hand out indices densely, but the core never stores the pings that are only sent. The bound
# keeps one damaged id from allocating gigabytes.
_UNSEEN_ROWS = 1 << 18


class Table(Identified):
    """Row `id & INDEX_MASK` belongs to that id; a free row has NO_ID.

    A table inherits the columns of the command that puts its rows, and may add its own.
    """

    __slots__ = ("_ids_seen", "version")
    _ids_seen: int
    version: int
    """Changes with each put and remove."""

    def __new__(cls, **_: object) -> Self:
        table = super().__new__(cls)
        table.version = table._ids_seen = 0
        return table

    @classmethod
    def empty(cls) -> Self:
        return cls(id=np.zeros(16, np.int64))

    def put(self, rows: Identified) -> Ints:
        """Add the rows or replace those with their ids, and return the indices.

        Columns that the command declares but leaves out go back to their defaults. The table's own
        columns, which no command has, do so only in rows that are new.
        """
        self.version += 1
        indices = rows.id & INDEX_MASK
        self._ids_seen += rows.size
        if rows.size and (last := greatest(indices)) >= self.size:
            self._reserve(last + 1, rows.size)
        new = indices[self.id[indices] != rows.id]
        given, held = rows.__dict__, self.__dict__
        for name, values in held.items():
            if name not in given:
                values[indices if name in rows.declared else new] = self.declared[name].blank
        for name, values in given.items():
            if name in held or not self.declared[name].is_blank(values):
                getattr(self, name)[indices] = values
        return indices

    def remove(self, ids: Ints) -> Ints:
        """Free the rows of those ids that are here, and return their indices."""
        self.version += 1
        self._ids_seen += len(ids)
        indices = self.indices_of(ids)
        self.id[indices] = NO_ID
        return indices

    def holds(self, ids: Ints) -> Bools:
        held: Bools = (self.id.take(ids & INDEX_MASK, mode="clip") == ids) & (ids != NO_ID)
        return held

    def indices_of(self, ids: Ints) -> Ints:
        """The indices of those ids that are here."""
        indices: Ints = ids[self.holds(ids)] & INDEX_MASK
        return indices

    def used_indices(self) -> Ints:
        return self.id.nonzero()[0]

    def indices_by_age(self) -> Ints:
        indices = self.used_indices()
        return indices[self.id[indices].argsort()]

    def used_count(self) -> int:
        return int(np.count_nonzero(self.id))

    def _reserve(self, size: int, rows: int) -> None:
        if size > self._ids_seen + _UNSEEN_ROWS and size > self.size + rows:
            raise ValueError(f"index {size - 1} is far beyond those in use")
        extra = max(size, 2 * self.size) - self.size
        for name, values in self.__dict__.items():
            self.__dict__[name] = np.concatenate([values, self.declared[name].filled(extra)])
        self.size += extra


class JournaledTable(Table):
    """Knows which rows have changed, so that its readers needn't look at the others."""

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

    def used_among(self, changed: Ints) -> Ints:
        indices = changed[changed < self.size]
        return indices.compress(self.id[indices] != NO_ID)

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
