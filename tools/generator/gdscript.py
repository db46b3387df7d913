"""The regions of GDScript files. Each public function gives lines, which gdformat then tidies."""

import dataclasses
import re
import textwrap
from collections.abc import Iterator
from enum import Enum, Flag
from typing import Any

from pings_py.protocol import checks
from pings_py.protocol import settings as project_settings
from pings_py.protocol.field import Check, Field, fields_of

from .schema import chosen, doc_of, method_commands

# Any other check has its namesake in protocol/checks.gd.
_CHECKS: dict[Check, str] = {
    checks.flag: "",
    checks.text: "",
    # Each new ping is given such fields, and this way a good value costs no call.
    checks.radius: '(value >= 0.0 or _Checks.amount("{name}", value))',
    checks.mask: '(value & 0xFFFFFFFF == value or _Checks.mask("{name}", value))',
    checks.name: '_Checks.named("{name}", value)',
    checks.size: "_Rooms.check_size(value)",
    checks.names: '_Checks.all_named("{name}", value)',
}


def enum(kind: type[Enum]) -> Iterator[str]:
    yield from comment(doc_of(kind))
    yield f"enum {kind.__name__} {{"
    for name, member in kind.__members__.items():
        yield from (f"\t{line}" for line in comment(doc_of(kind, name)))
        yield f"\t{name} = {member.value},"
    yield "}"


def properties(
    command: type,
    only: str = "",
    but: str = "",
    *,
    of: str = "",
    guard: str = "",
    then: str = "",
    get: str = "",
    is_2d: bool = False,
) -> Iterator[str]:
    """Exported properties. A setter takes a good value if `guard` holds, and `then` runs.

    In those two, {name} is the field's, and {bit} its bit among those chosen. `get` is what a
    getter returns.
    """
    fields = chosen(command, only, but, of)
    for group in dict.fromkeys(["", *(field.group for field in fields)]):
        if group:
            yield f'\n@export_group("{group}")'
        for field in (field for field in fields if field.group == group):
            yield from comment(doc_of(command, field.name, "Godot"), *fields_of(command, of))
            yield _declaration(dataclasses.replace(field, **field.in_2d) if is_2d else field)
            if get:
                yield f"\tget: return {get}"
            yield from _setter(field, guard, then.replace("{bit}", f"1 << {fields.index(field)}"))


def methods(queue: str) -> Iterator[str]:
    """The autoload's methods that only check their arguments and `queue` a command."""
    for method, command in method_commands().items():
        hints, parameters, conditions = command.__annotations__, [], []
        fields, optional = [], []
        for each in dataclasses.fields(command):
            name = each.name
            if each.default is None:  # GDScript has no optional string: empty stands for none.
                parameters.append(f'{name} := &""')
                optional.append(f"\t\tif not {name}.is_empty(): fields.{name} = {name}")
                continue
            typed = f"{name}: {hints[name].replace('str', 'StringName')}"
            is_required = each.default is dataclasses.MISSING
            parameters.append(typed if is_required else f"{typed} = {literal(each.default)}")
            conditions.append(re.sub(r"\bvalue\b", name, _call_of(each.metadata["check"], name)))
            fields.append(f"{name} = {name}")
        conditions.append(f'_Checks.main_thread("{method}")')
        yield from comment(doc_of(command))
        yield f"func {method}({', '.join(parameters)}) -> void:"
        yield f"\tif {' and '.join(filter(None, conditions))}:"
        yield f"\t\tvar fields := {{{', '.join(fields)}}}"
        yield from optional
        yield f'\t\t{queue}("{command.__name__}", fields)'


def settings() -> Iterator[str]:
    """A constant for each project setting's path, and the table of them all."""
    for name, setting in project_settings.ALL.items():
        yield f'const {name} := "{setting.path}"'
    yield "\n## Each has a default, and may have choices, or a least and a most value."
    yield "const ALL := {"
    for name, setting in project_settings.ALL.items():
        about = {key: value for key, value in vars(setting).items() if value is not None}
        del about["path"]
        in_release = about.pop("in_release", None)
        yield f"\t{name}: {dictionary(about).replace('&', '')},"
        if in_release is not None:
            yield f'\t{name} + ".release": {{default = {literal(in_release)}}},'
    yield "}"


def comment(doc: str, *members: str) -> list[str]:
    """A doc comment, with Godot's links in place of backticks."""

    def link(code: re.Match[str]) -> str:
        if code[1] in members or code[1].endswith("()"):
            return f"[{'member' if code[1] in members else 'method'} {code[1].removesuffix('()')}]"
        return f"[{code[1]}]" if code[1].startswith("Ping") else f"[code]{code[1]}[/code]"

    # A link must stay on one line.
    linked = re.sub("`(.+?)`", lambda code: link(code).replace(" ", "\0"), doc)
    return ["## " + line.replace("\0", " ") for line in textwrap.wrap(linked, 97)]


def literal(value: Any) -> str:
    match value:
        case Enum():  # Flags that are combined have a name such as "A|B".
            return " | ".join(f"{type(value).__name__}.{name}" for name in value.name.split("|"))
        case bool():
            return str(value).lower()
        case str():
            return f'&"{value}"'
        case tuple([float() | int(), *_]):
            return f"Vector{len(value)}{value}"
        case tuple():
            return f"[{', '.join(map(literal, value))}]"
        case int():
            return f"0x{value:X}" if value > 0xFFFF and value & (value + 1) == 0 else f"{value:_}"
    return repr(value).replace("inf", "INF")


def dictionary(values: dict[str, Any]) -> str:
    plain = {key: each.value if isinstance(each, Enum) else each for key, each in values.items()}
    return "{" + ", ".join(f"{key} = {literal(each)}" for key, each in plain.items()) + "}"


def default_of(field: Field) -> Any:
    return field.default if field.godot_default is None else field.godot_default


def check_of(field: Field) -> str:
    """The condition that `value` is good, which logs an error if not. Empty if any is."""
    if isinstance(field.default, Enum):
        most = max(member.value for member in type(field.default).__members__.values())
        return f'_Checks.whole("{field.name}", value, 0, {most})'
    return _call_of(field.check, field.name)


def _call_of(check: Check, name: str) -> str:
    return _CHECKS.get(check, f'_Checks.{check.__name__}("{{name}}", value)').format(name=name)


def _declaration(field: Field) -> str:
    default = default_of(field)
    kind = " int " if isinstance(default, Flag) else " Array[StringName] " if default == () else ""
    return f"{field.export} var {field.name}:{kind}= {literal(default)}:"


def _setter(field: Field, guard: str, then: str) -> Iterator[str]:
    guard, then = (code.replace("{name}", field.name) for code in (guard, then))
    condition = " and ".join(filter(None, [check_of(field), guard]))
    yield "\tset(value):"
    if condition:
        yield f"\t\tif {condition}:"
    for statement in filter(None, [f"{field.name} = value", then, field.then]):
        yield "\t" * (3 if condition else 2) + statement
