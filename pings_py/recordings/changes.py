"""Changed values for a replay, such as `FootstepPing.radius = 6`."""

from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np

from ..core.tables.entities import Types
from ..protocol.clock import spans_to_ticks
from ..protocol.columns import Columns, Ints
from ..protocol.commands import Emit
from ..protocol.field import added_fields, fields_of

_Rows = TypeVar("_Rows", bound=Columns)
FIELDS = fields_of(Emit) | added_fields(Emit)
del FIELDS["position"]


class Changes:
    """Each applies to a ping type and its subtypes. Of two for one field, the later wins."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        self._values: dict[tuple[str, str], object] = {}
        for target, value in values.items():
            type_name, _, field = target.rpartition(".")
            if not type_name or field not in FIELDS:
                raise ValueError(
                    f"{target!r} must be a ping type, a dot and one of these fields: "
                    + ", ".join(FIELDS)
                )
            self._values[type_name, field] = FIELDS[field].check(field, value)

    def apply(self, rows: _Rows, type_ids: Ints, types: Types) -> _Rows:
        """The rows with the changes that they have columns for."""
        rows = rows.alias()
        for (type_name, field), value in self._values.items():
            if field in rows.declared:
                hit = np.isin(type_ids, _subtypes(types, type_name))
                if hit.any():
                    vars(rows)[field] = values = rows.read(field).copy()
                    values[hit] = value
        return rows

    def apply_to_live(self, pings: _Rows, types: Types) -> _Rows:
        pings = self.apply(pings, pings.read("type"), types)
        for field, in_ticks in (("duration", "span"), ("interval", "period")):
            if in_ticks in pings.declared and any(each == field for _, each in self._values):
                vars(pings)[in_ticks] = spans_to_ticks(pings.read(field))
        return pings

    def check_types(self, types: Types) -> None:
        names = sorted({str(name) for name in types.read("name")[types.used_indices()]})
        for type_name, _ in self._values:
            if type_name not in names:
                known = ", ".join(names) or "none"
                raise ValueError(f"the recording has no ping type {type_name!r}; it has {known}")


def _subtypes(types: Types, name: str) -> list[int]:
    used = types.take(types.used_indices())
    named = set(used.id[used.read("name") == name].tolist())
    lineages = zip(used.id.tolist(), used.read("lineage"), strict=True)
    return [own for own, lineage in lineages if not named.isdisjoint(lineage)]
