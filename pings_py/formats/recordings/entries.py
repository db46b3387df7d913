"""The entries of a recording's frames: a snapshot, commands with their results, and an end."""

from typing import Any

import numpy as np

from ...core.state.snapshot import Snapshot
from ...protocol.columns import Columns, Identified
from ...protocol.commands import Emit
from ...protocol.replies import DeliveryTable
from ...protocol.wire import COMMANDS
from .. import names
from ..codec import Codec, UnknownNameError, codec_of
from ..colliders.rows import Outlines

END = ["End", {}]

_TABLE = codec_of(DeliveryTable)
# Warnings are left out because their wording may change, and the time follows from the steps.
_RESULTS = {
    name: _TABLE.parts.get(name) or Codec(f"{_TABLE.place}.{field.stored_name}", Identified)
    for name, field in _TABLE.fields.items()
    if name not in ("time", "number", "warnings")
}


def is_question(kind: type) -> bool:
    """A question changes nothing, so no recording has one."""
    return kind.__name__.startswith("Ask")


def _commands() -> list[Codec]:
    """Without the rows that come only inside another command."""
    codecs = [codec_of(kind) for kind in COMMANDS.values() if not is_question(kind)]
    inner = {base for each in codecs for part in each.parts.values() for base in part.kind.__mro__}
    return [each for each in codecs if each.kind is Emit or each.kind not in inner]


ENTRIES = {each.place: each for each in (codec_of(Snapshot), codec_of(Outlines), *_commands())}
"""By stored name."""
CODECS = [*ENTRIES.values(), _TABLE]


def write_entry(value: Any) -> list[Any]:
    """Of a command, a snapshot or outlines."""
    codec = codec_of(value.__class__)
    return [codec.place, codec.write(value)]


def read_entry(name: str, stored: dict[str, Any]) -> Any:
    """None for a command that has been dropped."""
    if name in ENTRIES:
        return ENTRIES[name].read(stored)
    if name not in names.DROPPED:
        raise UnknownNameError(name)
    return None


def write_results(table: DeliveryTable) -> dict[str, Any]:
    """What a step or send decided. Empty if nothing happened."""
    return {
        _TABLE.fields[name].stored_name: _RESULTS[name].write(rows)
        for name, rows in _results_in(table).items()
    }


def first_difference(stored: dict[str, Any], table: DeliveryTable) -> str | None:
    """The name of a part or column in which a table isn't what was recorded."""
    recorded, computed = _TABLE.by_live_name(stored), _results_in(table)
    for name, codec in _RESULTS.items():
        if (name in recorded) != (name in computed):
            return name
        # Only the recorded columns, so that a recording still matches when the core gains one.
        for column, values in codec.by_live_name(recorded.get(name, {})).items():
            now = computed[name].read(column)
            if not np.array_equal(now, values, equal_nan=now.dtype.kind == "f"):
                return f"{name}.{column}"
    return None


def _results_in(table: DeliveryTable) -> dict[str, Columns]:
    return {
        name: part if isinstance(part, Columns) else Identified(id=part)
        for name in _RESULTS
        if (part := getattr(table, name)) is not None
    }
