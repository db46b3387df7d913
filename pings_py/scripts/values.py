"""Values on their way between a Python component and Godot."""

from __future__ import annotations

from dataclasses import dataclass, field
from numbers import Real
from typing import Any

from ..bridge.godot_types import ObjectId, Vector2, Vector3
from ..bridge.variant import WireError, encode


@dataclass(frozen=True, slots=True)
class GodotObject:
    """Stands for a node, such as a ping's source. Passed back, it is that node again."""

    id: int
    name: str = field(default="", compare=False)

    @classmethod
    def described(cls, description: list[Any]) -> GodotObject | None:
        return cls(*description) if description else None


def from_godot(value: Any) -> Any:
    if isinstance(value, ObjectId):
        return GodotObject(value.id) if value.id else None
    if type(value) is list:
        return [from_godot(each) for each in value]
    if type(value) is dict:
        return {key: from_godot(each) for key, each in value.items()}
    return value


def to_godot(what: str, value: object) -> Any:
    """A plain tuple of two or three numbers becomes a vector. `what` is for the error."""
    try:
        encode(converted := _converted(value))
    except (WireError, RecursionError) as error:
        raise TypeError(f"{what} can't go to Godot: {error}") from None
    return converted


def _converted(value: Any) -> Any:
    if isinstance(value, GodotObject):
        return ObjectId(value.id)
    if type(value) is tuple and len(value) in (2, 3) and all(map(_is_number, value)):
        return Vector2(*value) if len(value) == 2 else Vector3(*value)
    if type(value) in (list, tuple):
        return [_converted(each) for each in value]
    if type(value) is dict:
        return {key: _converted(each) for key, each in value.items()}
    return value


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)
