"""Values on their way between a Python component and Godot."""

from __future__ import annotations

import contextlib
import enum
import weakref
from collections import deque
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, TypeAlias

from ...api.component import Component, attachment_of
from ...protocol.godot_types import ObjectId, Vector2, Vector3
from ...protocol.variant import WireError, encode

# What Godot is to do: the name of one of its `_on_` methods, then that method's arguments.
Effects: TypeAlias = deque[list[Any]]
_PLAIN = frozenset((float, int, str, bool))


@dataclass(frozen=True, slots=True, weakref_slot=True)
class GodotObject:
    """Stands for a node, such as a ping's source. Passed back, it is that node again."""

    id: int
    name: str = field(default="", compare=False)

    @classmethod
    def described(cls, description: list[Any]) -> GodotObject | None:
        """There is one for each node, so that `ping.source is self.body` holds as in a World."""
        if not description:
            return None
        object_id, name = description
        known = _by_id.setdefault(object_id, cls(object_id, name))
        if name and name != known.name:
            object.__setattr__(known, "name", name)
        return known


_by_id: weakref.WeakValueDictionary[int, GodotObject] = weakref.WeakValueDictionary()


def from_godot(value: Any, like: object = None) -> Any:
    """`like` is the value that it replaces: an enum or a tuple stays one."""
    if isinstance(like, enum.Enum):
        with contextlib.suppress(ValueError):
            return type(like)(value)
    if isinstance(value, ObjectId):
        return GodotObject.described([value.id, ""]) if value.id else None
    if type(value) is list:
        items = [from_godot(each) for each in value]
        return tuple(items) if type(like) is tuple else items
    if type(value) is dict:
        return {from_godot(key): from_godot(each) for key, each in value.items()}
    return value


def to_godot(what: str, value: object) -> Any:
    """A plain tuple of two or three numbers becomes a vector. `what` is for the error."""
    return with_bytes(what, value)[0]


def with_bytes(what: str, value: object) -> tuple[Any, bytes]:
    """What `to_godot` gives, and that as it goes on the wire."""
    try:
        converted = _converted(value)
        return converted, encode(converted)
    except (WireError, RecursionError) as error:
        raise TypeError(f"{what} can't go to Godot: {error}") from None


def _converted(value: Any) -> Any:
    if type(value) in _PLAIN:
        return value
    if type(value) is tuple and len(value) in (2, 3) and all(map(_is_number, value)):
        return Vector2(*value) if len(value) == 2 else Vector3(*value)
    if type(value) in (list, tuple):
        return [_converted(each) for each in value]
    if type(value) is dict:
        return {_simple(key): _converted(each) for key, each in value.items()}
    return _simple(value)


def _simple(value: Any) -> Any:
    if isinstance(value, GodotObject):
        return ObjectId(value.id)
    if isinstance(value, Component) and (node_id := getattr(attachment_of(value), "key", None)):
        return ObjectId(node_id)
    return value.value if isinstance(value, enum.Enum) else value


def _is_number(value: object) -> bool:
    # Asking `Real` is slow, and each emit has a position.
    return type(value) is float or (isinstance(value, Real) and not isinstance(value, bool))
