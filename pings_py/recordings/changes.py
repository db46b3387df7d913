"""Changed values for a replay, such as `FootstepPing.radius = 6`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ..core.tables.entities import Types
from ..protocol.clock import spans_to_ticks
from ..protocol.columns import Columns, Ints
from ..protocol.commands import Emit
from ..protocol.field import added_fields, fields_of

_Rows = TypeVar("_Rows", bound=Columns)
FIELDS = fields_of(Emit) | added_fields(Emit)
del FIELDS["position"]


class Change(NamedTuple):
    type: str
    field: str
    value: object


class Changes:
    """Each applies to a ping type and its subtypes. Of two for one field, the later wins."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        self._changes = [checked_change(target, value) for target, value in values.items()]

    def apply(self, rows: _Rows, type_ids: Ints, types: Types) -> _Rows:
        """The rows with the changes that they have columns for."""
        rows = rows.alias()
        for change in self._changes:
            if change.field in rows.declared:
                hit = np.isin(type_ids, _subtypes(types, change.type))
                if hit.any():
                    vars(rows)[change.field] = values = rows.read(change.field).copy()
                    values[hit] = change.value
        return rows

    def apply_to_live(self, pings: _Rows, types: Types) -> _Rows:
        pings = self.apply(pings, pings.read("type"), types)
        for field, in_ticks in (("duration", "span"), ("interval", "period")):
            if in_ticks in pings.declared and any(each.field == field for each in self._changes):
                vars(pings)[in_ticks] = spans_to_ticks(pings.read(field))
        return pings

    def check_types(self, types: Types) -> None:
        names = sorted({str(name) for name in types.read("name")[types.used_indices()]})
        for change in self._changes:
            if change.type not in names:
                raise ValueError(
                    f"the recording has no ping type {change.type!r}; "
                    f"it has {', '.join(names) or 'none'}"
                )


def checked_change(target: str, value: Any) -> Change:
    type_name, _, field = target.rpartition(".")
    if not type_name or field not in FIELDS:
        raise ValueError(
            f"{target!r} must be a ping type, a dot and one of these fields: {', '.join(FIELDS)}"
        )
    return Change(type_name, field, FIELDS[field].check(field, value))


def _subtypes(types: Types, name: str) -> list[int]:
    used = types.take(types.used_indices())
    named = set(used.id[used.read("name") == name].tolist())
    lineages = zip(used.id.tolist(), used.read("lineage"), strict=True)
    return [own for own, lineage in lineages if not named.isdisjoint(lineage)]
