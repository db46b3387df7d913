"""A field: a value that users set, under the same name in Python, in Godot and in the core.

The docstring below a field is its doc in both languages, but for lines that start with "Godot:"
or "Python:". tools/generate.py writes the properties, attributes and parameters from all this.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from enum import Enum
from typing import Any, TypeAlias

from . import checks
from .columns import Column

Check: TypeAlias = Callable[[str, Any], Any]

SHARE = "@export_range(0.0, 1.0, 0.01)"
ANGLE = '@export_range(0.0, 360.0, 0.1, "degrees")'
LAYERS = '@export_flags("1", "2", "3", "4", "5", "6", "7", "8")'
SIDES = '@export_flags("Friends", "Enemies", "Neutrals")'
REDRAW = "update_gizmos()"
RELIST = "notify_property_list_changed()"


def slider(most: float, step: float, unit: str = "") -> str:
    """From 0 to `most`, though more can be typed."""
    suffix = f', "suffix:{unit}"' if unit else ""
    return f'@export_range(0.0, {float(most)}, {float(step)}, "or_greater"{suffix})'


def unit(name: str) -> str:
    """With no slider, which couldn't show a vector or infinity."""
    return f'@export_custom(PROPERTY_HINT_NONE, "suffix:{name}")'


@dataclasses.dataclass
class Field:
    """On its own, a field that the hosts keep to themselves. `field()` makes the usual kind."""

    default: Any
    check: Check
    export: str = "@export"
    """Its annotation in GDScript."""
    group: str = ""
    then: str = ""
    """What its setter calls after a change, to have the editor catch up."""
    godot_default: object = None
    in_2d: dict[str, Any] = dataclasses.field(default_factory=dict)
    """Those of the above that differ in a 2D node."""
    of: str = ""
    """The subclass that has it, if not the base class. A released class can gain no member, so a
    new field needs one. In Godot, "Sound" means PingSound, PingSound3D or PingSound2D.
    """
    name: str = ""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def from_plain(self, value: Any) -> Any:
        """Check a stored or received value, in which an enum's member is its number."""
        if isinstance(self.default, Enum):
            kind = type(self.default)
            most = max(member.value for member in kind.__members__.values())
            return kind(checks.whole(self.name, value, 0, most))
        return self.check(self.name, value)


class _FieldColumn(Column):
    field: Field

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = self.field.name = name


def field(dtype: type, default: Any, *about: Any, blank: object = None, **more: Any) -> Any:
    """A column that is a `Field`. `blank` is what a row without it holds, if not the default."""
    width = len(default) if isinstance(default, tuple) else 0
    column = _FieldColumn(dtype, default if blank is None else blank, width)
    column.field = Field(default, *about, **more)
    return column


def argument(check: Check, **default: Any) -> Any:
    """A command with these becomes a method of `World` and of the autoload, which checks them."""
    return dataclasses.field(metadata={"check": check}, **default)


def fields_of(command: type, of: str = "") -> dict[str, Field]:
    """In order, those of the base class that gives the command its rows, or `of` one subclass."""
    return {field.name: field for field in _all_fields(command) if field.of == of}


def added_fields(command: type) -> dict[str, Field]:
    """Those of all subclasses."""
    return {field.name: field for field in _all_fields(command) if field.of}


def _all_fields(command: type) -> list[Field]:
    members = (getattr(member, "field", member) for member in vars(command).values())
    return [member for member in members if isinstance(member, Field)]
