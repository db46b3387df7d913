"""The files that hold nothing but the schema's constants and defaults, for GDScript and C."""

from collections.abc import Iterator
from enum import Enum
from typing import Any

import numpy as np

from pings_py.protocol import clock, commands, enums, ids, replies
from pings_py.protocol import constants as shared
from pings_py.protocol.field import fields_of

from . import gdscript
from .schema import chosen, doc_of, snake_case

_HEAD = "@tool\nextends RefCounted\n## {}\n"
# The other tables are named after their commands: PutListeners gives LISTENER.
_TABLE_NAMES = {"Emit": "PING", "PutTraces": "MEMORY"}


def constants() -> str:
    lines = [_HEAD.format("The numbers and enums that the addon shares with the engine.")]
    for kind in vars(enums).values():
        if isinstance(kind, type) and issubclass(kind, Enum) and kind.__module__ == enums.__name__:
            lines += [*gdscript.enum(kind), ""]
    for name, value, doc in _constants():
        lines += [*gdscript.comment(doc), f"const {name} := {gdscript.literal(value)}"]
    return "\n".join(lines) + "\n"


def c_constants() -> str:
    numbers = (f"#define {name} ({value})\n" for name, value, _ in _constants() if _is_int(value))
    return f"#ifndef PINGS_CONSTANTS_H\n#define PINGS_CONSTANTS_H\n\n{''.join(numbers)}\n#endif\n"


def fields() -> str:
    lines = [
        _HEAD.format("The fields that are both properties and columns, each with its default."),
        'const _Checks := preload("checks.gd")\n',
    ]
    for name, command in vars(commands).items():
        if isinstance(command, type) and fields_of(command):
            table = _TABLE_NAMES.get(name, snake_case(name.removeprefix("Put"))[:-1].upper())
            own = chosen(command, but="position" if command is commands.Emit else "")
            defaults = {field.name: gdscript.default_of(field) for field in own}
            lines.append(f"const {table} := {gdscript.dictionary(defaults)}")
    packed = (f"{name} = {_packed(column)}" for name, column in commands.Emit.declared.items())
    lines += [
        "## The array in which each column of Emit crosses the wire.",
        f"const EMIT_PACKED := {{{', '.join(packed)}}}",
        "## Whether a value of the right type is good for one of HANDLER. Logs an error if not.",
        "static func check_handler(name: StringName, value: Variant) -> bool:",
        "\tmatch name:",
    ]
    for field in chosen(commands.PutHandlers):
        if check := gdscript.check_of(field):
            lines.append(f'\t\t&"{field.name}": return {check}')
    return "\n".join([*lines, "\treturn true\n"])


def _constants() -> Iterator[tuple[str, Any, str]]:
    found = {}
    for module in (ids, clock, shared, replies):
        for name, value in vars(module).items():
            if name.isupper() and name[0] != "_" and name not in found:
                found[name] = value
                yield name, value, doc_of(module, name)


def _is_int(value: object) -> bool:
    return isinstance(value, int)


def _packed(column: Any) -> str:
    kinds = {np.dtype(bool): "BYTE", np.dtype(object): "STRING"}
    kind = "VECTOR3" if column.shape else kinds.get(column.dtype, column.dtype.name.upper())
    return f"TYPE_PACKED_{kind}_ARRAY"
