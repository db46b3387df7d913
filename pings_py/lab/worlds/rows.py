"""Gives an engine's rows to the entries of a new world, under the ids that they had."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from ...api.tables.host import Entry, Host
from ...core.state.snapshot import Snapshot
from ...protocol.columns import Columns
from ...protocol.field import fields_of
from ...protocol.ids import INDEX_MASK

Row: TypeAlias = dict[str, Any]
Restate: TypeAlias = Callable[[Row, Row], Row]
"""From a row as it was given and the columns that have changed since, to those that count."""

_fields_of = cache(fields_of)


class Rows:
    """Colliders, patrols and copies all know things by these ids."""

    def __init__(self, snapshot: Snapshot, host: Host) -> None:
        self._tables = (vars(snapshot.entities) | vars(snapshot.tables)).values()
        self.host = host
        self.taken: set[type[Columns]] = set()

    def read(self, put: type[Columns]) -> dict[int, Row]:
        """By id, oldest first."""
        [table] = (table for table in self._tables if issubclass(type(table), put))
        self.taken.add(put)
        return {row.pop("id"): row for row in table.take_as(put, table.indices_by_age()).to_rows()}

    def take(self, put: type[Columns]) -> dict[int, Row]:
        """As `read`, and their ids are kept for `giving`."""
        rows = self.read(put)
        self.host.registries[put].reserve(rows)
        return rows

    def giving(self, put: type[Columns], row_id: int) -> AbstractContextManager[None]:
        """The one entry of this kind that is made meanwhile gets the id."""
        return self.host.registries[put].giving(row_id)

    def entry(self, put: type[Columns], row_id: int) -> Any:
        """None if there is none."""
        entries, index = self.host.registries[put].by_index, row_id & INDEX_MASK
        entry = entries[index] if index < len(entries) else None
        return entry if entry and entry.id == row_id else None

    def keep(
        self, put: type[Columns], row_id: int, given: Row, restate: Restate | None = None
    ) -> Any:
        """Have an entry state the given row, but for the columns that change from now on.

        So nothing is lost of what Python's objects have no attribute for, such as a lamp's texture.
        """
        entry = self.entry(put, row_id)
        own_row, at_first = entry.row, dict(entry.row())

        def row() -> Row:
            now = own_row().items()
            changed = {name: each for name, each in now if _differ(each, at_first[name])}
            return given | (restate(given, changed) if restate and changed else changed)

        entry.row = row
        return entry

    def add_fixed(self, put: type[Columns], row_id: int, row: Row) -> Entry[None]:
        """For a row that no object stands for."""
        with self.giving(put, row_id):
            return fixed_entry(self.host, put, row)


def fixed_entry(host: Host, put: type, row: Row) -> Entry[None]:
    return _fixed_kind(put)(host, None, **row)


@cache
def _fixed_kind(put: type) -> type[Entry[None]]:
    return type("FixedEntry", (_Fixed,), {"put": put})


class _Fixed(Entry[None]):
    def take_flags(self, _flags: int) -> list[Any]:
        """As a component it has no code, but still votes on whether its object is awake."""
        return []

    def due_updates(self, _wanted: int, _dt: float) -> list[Any]:
        return []


def settings_in(row: Row, declared: type) -> Row:
    """Of the columns that users set, as Python's objects take them."""
    fields = _fields_of(declared).items()
    return {name: field.from_plain(row[name]) for name, field in fields if name in row}


def _differ(one: Any, other: Any) -> bool:
    return one is not other and not np.array_equal(one, other)
