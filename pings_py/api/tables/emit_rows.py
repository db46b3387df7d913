"""A ping's row of `Emit`: a plain tuple, since thousands may be made in a step."""

from typing import Any, TypeAlias

from ...protocol.commands import Emit
from ..ping import EMITTED_DEFAULTS

EmitRow: TypeAlias = tuple[Any, ...]
"""The columns of `_FROM_HOST`, then the ping's `emitted_values`."""

_FROM_HOST = ("id", "type", "source", "placed", "cause", "echo")
_DEFAULTS = {name: Emit.declared[name].default for name in _FROM_HOST} | EMITTED_DEFAULTS


def emit_of(rows: list[EmitRow]) -> Emit:
    """It leaves out the columns that no ping uses, which then cost the core nothing."""
    columns = zip(_DEFAULTS.items(), zip(*rows, strict=True), strict=True)
    used = {
        name: values
        for (name, blank), values in columns
        if name == "position" or values.count(blank) < len(rows)  # An array can't be counted.
    }
    return Emit(**used)
