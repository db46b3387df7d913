"""Columns addressed by id."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ...protocol.columns import Bools, Identified, Ints, as_int64s, kept
from ...protocol.ids import INDEX_MASK, NO_ID
from ...protocol.typed import (
    Bool,
    Int,
    Int64s,
    flags,
    int64s,
    native,
    new_flags,
    new_int64s,
    put_rows,
)

_INDEX_MASK: Int = INDEX_MASK
_NO_ID: Int = NO_ID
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
        self._ids_seen += rows.size
        ids = rows.id
        indices = _indices(ids)
        if (size := _size_for(indices)) > self.size:
            self._reserve(size, rows.size)
        _write(self, rows, indices, _of_newcomers(self.id, ids, indices))
        return indices

    def remove(self, ids: Ints) -> Ints:
        """Free the rows of those ids that are here, and return their indices."""
        self.version += 1
        self._ids_seen += len(ids)
        indices = self.indices_of(ids)
        put_rows(self.id, indices, self.declared["id"].blank)
        return indices

    def holds(self, ids: Ints) -> Bools:
        ids = as_int64s(ids)
        held = new_flags(len(ids))
        here, asked, is_held = int64s(self.id), int64s(ids), flags(held)
        for row in range(len(asked)):
            is_held[row] = holds(here, asked[row])
        return held

    def indices_of(self, ids: Ints) -> Ints:
        """The indices of those ids that are here."""
        ids = as_int64s(ids)
        return _indices(kept(ids, self.holds(ids)))

    def used_indices(self) -> Ints:
        return as_int64s(self.id.nonzero()[0])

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


@native
def holds(ids: Int64s, wanted: Int) -> Bool:
    """Whether a table with this `id` column has that one."""
    index = wanted & _INDEX_MASK
    return wanted != _NO_ID and index < len(ids) and ids[index] == wanted


@native
def _write(table: Table, rows: Identified, indices: Ints, new: Ints) -> None:
    declared, stated = table.declared, rows.declared
    unwritten: Int = len(rows.arrays)
    for name, column in table.arrays.items():
        if (values := rows.arrays.get(name)) is not None:
            put_rows(column, indices, values)
            unwritten -= 1
        else:
            is_whole: Bool = new is indices or name in stated
            put_rows(column, indices if is_whole else new, declared[name].blank)
    if unwritten:
        for name, values in rows.arrays.items():
            if not table.has(name) and not declared[name].is_blank(values):
                put_rows(getattr(table, name), indices, values)


@native
def _indices(ids: Ints) -> Ints:
    indices = new_int64s(len(ids))
    given, found = int64s(ids), int64s(indices)
    for row in range(len(given)):
        found[row] = given[row] & _INDEX_MASK
    return indices


@native
def _size_for(indices: Ints) -> Int:
    rows = int64s(indices)
    size: Int = 0
    for row in range(len(rows)):
        size = max(size, rows[row] + 1)
    return size


@native
def _of_newcomers(held: Ints, ids: Ints, indices: Ints) -> Ints:
    """The indices of those ids that aren't held yet."""
    is_new = new_flags(len(ids))
    here, given, differs = int64s(held), int64s(ids), flags(is_new)
    for row in range(len(given)):
        differs[row] = here[given[row] & _INDEX_MASK] != given[row]
    return kept(indices, is_new)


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

    def amend(self, ids: Ints, column: NDArray[Any], values: NDArray[Any]) -> None:
        """Write one of its columns, in the rows of those ids that are here."""
        self.version += 1
        is_held = self.holds(ids)
        put_rows(column, self._note(_indices(kept(ids, is_held))), kept(values, is_held))

    def changed_since(self, version: int) -> Ints:
        """The indices whose rows may differ in another version of this table, older or newer.

        A newer one may have indices past the end of this one. Version -1 has no rows.
        """
        if version < 0:
            return self.used_indices()
        version, journal, news = min(version, self.version), self.journal, []
        for index in reversed(journal):
            if journal[index] <= version:
                break
            news.append(index)
        return np.array(news, np.int64)

    def used_among(self, changed: Ints) -> Ints:
        used = new_flags(len(changed))
        is_used, indices, ids = flags(used), int64s(changed), int64s(self.id)
        for row in range(len(indices)):
            is_used[row] = indices[row] < len(ids) and ids[indices[row]] != _NO_ID
        return kept(changed, used)

    def frozen(self, earlier: Self | None) -> Self:
        """A copy, which shares with an earlier one the columns that haven't changed since."""
        same = {}
        if earlier and earlier.size == self.size:
            indices = self.changed_since(earlier.version)
            same = {
                name: values
                for name, values in vars(earlier).items()
                if values.take(indices, 0).tolist() == self.read(name).take(indices, 0).tolist()
            }
        fresh = {name: values.copy() for name, values in vars(self).items() if name not in same}
        copy = self.of(self.size, same | fresh)
        copy.version, copy.journal = self.version, self.journal
        return copy

    def _note(self, indices: Ints) -> Ints:
        for index in indices.tolist():
            self.journal.pop(index, None)
            self.journal[index] = self.version
        return indices
