"""The regions of Python files. Each public function gives lines, which ruff then tidies.

`which` picks the fields, as in `chosen`.
"""

import ast
import dataclasses
import math
import textwrap
from collections.abc import Iterator
from enum import Enum
from pathlib import Path

from pings_py.protocol import checks
from pings_py.protocol.constants import ALL_LAYERS
from pings_py.protocol.field import Field

from .schema import chosen, doc_of, method_commands


def attributes(command: type, only: str = "", **which: str) -> Iterator[str]:
    """Attributes that are checked when assigned."""
    for field in chosen(command, only, **which):
        is_enum = isinstance(field.default, Enum)
        check = f"member_of({_type(field)})" if is_enum else field.check.__name__
        yield f"{field.name} = Setting(checks.{check})"
        yield _docstring(doc_of(command, field.name, "Python"))


def annotations(command: type, *, defaults: bool = False, **which: str) -> Iterator[str]:
    """The fields of a dataclass or, without defaults, the keys of a TypedDict."""
    for field in chosen(command, **which):
        yield _parameter(field) if defaults else f"{field.name}: {_type(field)}"
        yield _docstring(doc_of(command, field.name, "Python"))


def parameters(command: type, only: str = "", **which: str) -> Iterator[str]:
    return (f"{_parameter(field)}," for field in chosen(command, only, **which))


def arguments(command: type, **which: str) -> Iterator[str]:
    """Passes the parameters on."""
    return (f"{field.name}={field.name}," for field in chosen(command, **which))


def methods(tell: str) -> Iterator[str]:
    """The methods of `World` that only check their arguments and `tell` the core."""
    for method, command in method_commands().items():
        declared, checked = ["self"], []
        for each in dataclasses.fields(command):
            default = "" if each.default is dataclasses.MISSING else f" = {_literal(each.default)}"
            declared.append(f"{each.name}: {each.type}{default}")
            check = f'checks.{each.metadata["check"].__name__}("{each.name}", {each.name})'
            is_optional = each.default is None
            checked.append(f"None if {each.name} is None else {check}" if is_optional else check)
        yield f"def {method}({', '.join(declared)}) -> None:"
        yield textwrap.indent(_docstring(doc_of(command), 92), "    ")
        yield f"    {tell}(c.{command.__name__}({', '.join(checked)}))"


def public_names() -> Iterator[str]:
    source = Path(checks.__file__).parents[1].joinpath("api/public.py").read_text("utf-8")
    imports = (node for node in ast.parse(source).body if isinstance(node, ast.ImportFrom))
    yield f"__all__ = {sorted(each.name for node in imports for each in node.names)}"


def _docstring(doc: str, width: int = 96) -> str:
    lines = textwrap.wrap(f'"""{doc}', width)
    return "\n".join(lines) + ('"""' if len(doc) + 6 <= width else '\n"""')


def _parameter(field: Field) -> str:
    return f"{field.name}: {_type(field)} = {_literal(field.default)}"


def _type(field: Field) -> str:
    if isinstance(field.default, tuple):
        return "Iterable[str]" if field.check is checks.names else "Sequence[float]"
    return type(field.default).__name__


def _literal(value: object) -> str:
    if isinstance(value, Enum):  # Flags that are combined have a name such as "A|B".
        return " | ".join(f"{type(value).__name__}.{name}" for name in value.name.split("|"))
    if value == ALL_LAYERS:
        return "0xFFFFFFFF"
    return "math.inf" if value == math.inf else repr(value)
