"""What a recording's frames hold, beside the commands as the wire has them."""

from __future__ import annotations

from typing import Any

import numpy as np

from ...protocol.columns import Columns
from ...protocol.replies import DeliveryTable

SNAPSHOT = "Snapshot"
END = "End"

# Warnings are left out because their wording may change, and the time follows from the steps.
_RESULTS = ("runs", "rows", "links", "followed", "activations", "votes")


def results_of(table: DeliveryTable) -> dict[str, Any]:
    """What a step or send decided, as plain values. Empty if nothing happened."""
    results: dict[str, Any] = {
        name: vars(part) for name in _RESULTS if (part := getattr(table, name)) is not None
    }
    if table.ended is not None:
        results["ended"] = {"id": table.ended}
    return results


def first_difference(recorded: dict[str, Any], table: DeliveryTable | None) -> str | None:
    """The name of a part or column in which a table isn't what was recorded."""
    computed = results_of(table) if table else {}
    for name in (*_RESULTS, "ended"):
        if (name in recorded) != (name in computed):
            return name
        if name not in recorded:
            continue
        part = getattr(table, name)
        # Only the recorded columns, so that a recording still matches when the core gains one.
        for column, values in recorded[name].items():
            now = part.read(column) if isinstance(part, Columns) else part
            if not np.array_equal(now, values, equal_nan=now.dtype.kind == "f"):
                return f"{name}.{column}"
    return None
