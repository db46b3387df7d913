"""The files that hold nothing but the schema's constants and defaults, for GDScript and C."""

from collections.abc import Iterator
from enum import Enum
from typing import Any

import numpy as np

from pings_py.protocol import clock, commands, enums, ids, replies
from pings_py.protocol import constants as shared
from pings_py.protocol.field import Field, added_fields

from . import gdscript
from .schema import chosen, doc_of

_HEAD = "@tool\nextends RefCounted\n## {}\n"


def constants() -> str:
    lines = [_HEAD.format("The numbers and enums that the addon shares with the engine.")]
    for kind in vars(enums).values():
        if isinstance(kind, type) and issubclass(kind, Enum) and kind.__module__ == enums.__name__:
            lines += [*gdscript.enum(kind), ""]
    for name, value, doc in _constants():
        lines += [*gdscript.comment(doc), f"const {name} := {gdscript.literal(value)}"]
    return "\n".join(lines) + "\n"


def c_constants() -> str:
    numbers = (f"#define {name} ({each})\n" for name, each, _ in _constants() if type(each) is int)
    return f"#ifndef PINGS_CONSTANTS_H\n#define PINGS_CONSTANTS_H\n\n{''.join(numbers)}\n#endif\n"


def fields() -> str:
    # Making any other row may add anchors, so those go last.
    puts: list[type] = sorted(commands.REMOVED_BY, key=lambda put: put is commands.PutAnchors)
    kinds = (f"{_kind(put)}: {_defaults(chosen(put))}" for put in puts)
    added = (
        f"{_kind(command)}: [{', '.join(map(_added, own.values()))}]"
        for command in [commands.Emit, *puts]
        if (own := added_fields(command))
    )
    packed = (f"{name} = {_packed(column)}" for name, column in commands.Emit.declared.items())
    marked = chosen(commands.Emit, but="position radius") + chosen(commands.Emit, of="Sound")
    of_sound = (f"{each.name} = 1 << {at}" for at, each in enumerate(marked) if each.of)
    bits = (f'1 << {place}: &"{field.name}"' for place, field in enumerate(marked))
    lines = [
        _HEAD.format("The fields that are both properties and columns, each with its default."),
        'const _Checks := preload("checks.gd")\n',
        f"const PING := {_defaults(chosen(commands.Emit, but='position'))}",
        "## The bits by which a ping notes which of its fields have been set.",
        f"const PING_FIELD_OF_BIT := {{{', '.join(bits)}}}",
        "## A sound's own fields have such bits too, so that the native library can emit it.",
        f"const SOUND_BITS := {{{', '.join(of_sound)}}}",
        "## Each kind of row with its fields, in the order in which the core hears of them.",
        f"const KINDS: Dictionary[String, Dictionary] = {{{', '.join(kinds)}}}",
        'const HANDLER := KINDS["Handlers"]',
        '## The fields that only some subclass has, by kind of row or "Emit".',
        f"const ADDED := {{{', '.join(added)}}}",
        "## The array in which each column of Emit crosses the wire.",
        f"const EMIT_PACKED := {{{', '.join(packed)}}}",
        "## Whether a value of the right type is good for one of HANDLER. Logs an error if not.",
        "static func check_handler(name: StringName, value: Variant) -> bool:",
        "\tmatch name:",
    ]
    for field in chosen(commands.PutHandlers):
        check = gdscript.check_of(field) or "true"
        lines.append(f'\t\t&"{field.name}": return {check}')
    return "\n".join([*lines, "\treturn true\n"])


def _constants() -> Iterator[tuple[str, Any, str]]:
    found = {}
    for module in (ids, clock, shared, replies):
        for name, value in vars(module).items():
            if name.isupper() and name[0] != "_" and name not in found:
                found[name] = value
                yield name, value, doc_of(module, name)


def _kind(command: type) -> str:
    return repr(command.__name__.removeprefix("Put"))


def _defaults(fields: list[Field]) -> str:
    return gdscript.dictionary({field.name: gdscript.default_of(field) for field in fields})


def _added(field: Field) -> str:
    about = {"name": field.name, "of": f"Ping{field.of}", "default": gdscript.default_of(field)}
    return gdscript.dictionary(about)


def _packed(column: Any) -> str:
    kinds = {np.dtype(bool): "BYTE", np.dtype(object): "STRING"}
    kind = "VECTOR3" if column.shape else kinds.get(column.dtype, column.dtype.name.upper())
    return f"TYPE_PACKED_{kind}_ARRAY"
