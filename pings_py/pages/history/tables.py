"""The page's tables: how they are gathered, and how they go into JSON."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...protocol.columns import as_int64s
from ...protocol.ids import INDEX_BITS

Table = dict[str, NDArray[Any]]

MOST_CHANGES = 100_000
"""In a log, beyond three for each thing."""
_ID_COLUMNS = ("id", "ping", "cause", "listener", "anchor", "body", "mind")
_DIGITS = {"time": 4, "at": 4, "until": 4, "margin": 5, "amount": 5, "level": 5}
_SHARES = ("attenuation", "threshold", "margin", "amount", "level", "transmission")


def table_of(rows: Sequence[Sequence[object]], **dtypes: type) -> Table:
    return {
        name: np.fromiter((row[at] for row in rows), dtype, len(rows))
        for at, (name, dtype) in enumerate(dtypes.items())
    }


def objects(values: Iterable[object]) -> NDArray[Any]:
    return np.fromiter(values, object)


def joined(parts: Sequence[Table]) -> Table:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


class ChangeLog:
    """Keeps a row for each thing whenever it is new, differs or is `gone`."""

    def __init__(self) -> None:
        self.grain = 0.0
        """The seconds to which it is exact, once it has had to leave rows out."""
        self._size = 0
        self._ids: set[int] = set()
        self._parts: list[Table] = []
        self._latest: Table = {}

    @property
    def table(self) -> Table:
        return joined(self._parts) if self._parts else {}

    def note(self, at: float, things: Table) -> None:
        """`things` has all that there are, in the order of their `id`."""
        before, ids = self._latest, things["id"]
        differs = np.ones(len(ids), bool)
        if len(before.get("id", ())):
            places = np.minimum(as_int64s(before["id"].searchsorted(ids)), len(before["id"]) - 1)
            differs[:] = False
            for name, values in things.items():
                unlike = values != before[name][places]
                differs |= unlike if unlike.ndim == 1 else unlike.any(axis=1)
            if not np.array_equal(before["id"], ids):
                self._add(at, before, ~np.isin(before["id"], ids), is_gone=True)
        self._add(at, things, differs, is_gone=False)
        self._latest = things
        self._ids.update(ids[differs].tolist())
        if self._size > MOST_CHANGES + 3 * len(self._ids):
            self.grain = self.grain or 0.25
            while self._thin() > 0.7 * MOST_CHANGES + 3 * len(self._ids):
                self.grain *= 2

    def _thin(self) -> int:
        """Leave each thing its first row, and its last in each `grain`. Gives the new size."""
        table = self.table
        order = as_int64s(table["id"].argsort(kind="stable"))
        ids, spans = table["id"][order], table["at"][order] // self.grain
        is_kept = np.ones(self._size, bool)
        is_kept[order[1:-1]] = (ids[2:] != ids[:-2]) | (spans[2:] != spans[1:-1])
        self._parts = [{name: values[is_kept] for name, values in table.items()}]
        self._size = int(is_kept.sum())
        return self._size

    def _add(self, at: float, things: Table, chosen: NDArray[np.bool_], *, is_gone: bool) -> None:
        if count := int(chosen.sum()):
            part = {name: values[chosen] for name, values in things.items()}
            part |= {"at": np.full(count, at, np.float64), "gone": np.full(count, is_gone, bool)}
            self._parts.append(part)
            self._size += count


def for_json(table: Table) -> dict[str, object]:
    return {name: _column_for_json(name, values) for name, values in table.items()}


def _column_for_json(name: str, values: NDArray[Any]) -> object:
    """Ids become the numbers that people see, and what isn't finite becomes null."""
    if name in _ID_COLUMNS and values.dtype.kind == "i":
        return (values >> INDEX_BITS).tolist()
    if name == "space":  # Too long for a number in JavaScript.
        return _listed_once(map(str, values.tolist()))
    if values.dtype.kind == "O" and name != "payload":
        return _listed_once(values)
    if values.dtype.kind == "b":
        return values.astype(np.int8).tolist()
    if values.dtype.kind != "f":
        return values.tolist()
    exact = values.astype(np.float64)
    with np.errstate(all="ignore"):
        rounded = exact.round(_DIGITS.get(name, 3))
    if name in _SHARES:
        is_lost = (rounded == 0) & (abs(exact) > 1e-9)
        rounded[is_lost] = [float(f"{each:.2g}") for each in exact[is_lost]]
    return np.where(np.isfinite(rounded), rounded.astype(object), np.array(None, object)).tolist()


def _listed_once(values: Iterable[object]) -> dict[str, list[Any]]:
    places: dict[object, int] = {}
    rows = [places.setdefault(value, len(places)) for value in values]
    return {"values": list(places), "rows": rows}
