"""Commands and replies as plain values, ready for the Variant codec.

A message is `[name, {field: value}]`, with the names that the schema declares. Each column crosses
as one packed array, which Python reads in place. Whatever is left out takes its default.
"""

from __future__ import annotations

import dataclasses
from typing import Any

from . import commands, entities, lights, meshes, minds, pictures, replies, saved, sight, tiles
from .columns import Columns, rows_from
from .typed import native
from .variant import WireError

COMMANDS: dict[str, type] = {
    name: kind
    for module in (commands, entities, lights, meshes, minds, pictures, saved, sight, tiles)
    for name, kind in vars(module).items()
    if isinstance(kind, type) and kind.__module__ == module.__name__
    if issubclass(kind, Columns) or dataclasses.is_dataclass(kind)
} | {kind.__name__: kind for pair in entities.REMOVED_BY.items() for kind in pair}
# The fields that hold rows of their own, such as the ping of a `Send`.
_NESTED: dict[type, dict[str, type]] = {
    kind: {field.name: COMMANDS[str(field.type)] for field in nested}
    for kind in COMMANDS.values()
    if dataclasses.is_dataclass(kind)
    and (nested := [field for field in dataclasses.fields(kind) if field.type in COMMANDS])
}
_FIELD_NAMES = {
    kind: tuple(field.name for field in dataclasses.fields(kind))
    for kind in (*COMMANDS.values(), *vars(replies).values())
    if isinstance(kind, type) and dataclasses.is_dataclass(kind)
}


def to_command(plain: Any) -> object:
    try:
        name, values = plain
        kind = COMMANDS[name]
        if kind not in _FIELD_NAMES and type(values) is dict:
            return rows_from(kind, values)
        if kind in _NESTED:
            nested = {
                field: rows(**values[field])
                for field, rows in _NESTED[kind].items()
                if field in values
            }
            values = {**values, **nested}
        return kind(**values)
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        raise WireError(f"not a command: {error!r}") from None


def to_plain(message: object) -> list[Any]:
    """A command or a reply as `[name, value]`."""
    return [type(message).__name__, _plain(message)]


@native
def _plain(value: Any) -> Any:
    if isinstance(value, Columns):
        return value.__dict__
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    if type(value) not in _FIELD_NAMES:
        return value
    fields = {}
    for name in _FIELD_NAMES[type(value)]:
        if (each := getattr(value, name)) is not None:
            fields[name] = _plain(each)
    return fields
