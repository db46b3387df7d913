"""Godot's value types that Python has no word for. Each encodes back to the type it came from.

The fields carry GDScript's names. They are plain data, without Godot's arithmetic.
"""

from typing import NamedTuple


class Vector2(NamedTuple):
    x: float
    y: float


class Vector2i(NamedTuple):
    x: int
    y: int


class Vector3(NamedTuple):
    x: float
    y: float
    z: float


class Vector3i(NamedTuple):
    x: int
    y: int
    z: int


class Vector4(NamedTuple):
    x: float
    y: float
    z: float
    w: float


class Vector4i(NamedTuple):
    x: int
    y: int
    z: int
    w: int


class Color(NamedTuple):
    r: float
    g: float
    b: float
    a: float = 1.0


class Quaternion(NamedTuple):
    x: float
    y: float
    z: float
    w: float


class Rect2(NamedTuple):
    position: Vector2
    size: Vector2


class Rect2i(NamedTuple):
    position: Vector2i
    size: Vector2i


class AABB(NamedTuple):
    position: Vector3
    size: Vector3


class Plane(NamedTuple):
    normal: Vector3
    d: float


class Basis(NamedTuple):
    """The three columns, as in GDScript."""

    x: Vector3
    y: Vector3
    z: Vector3


class Transform2D(NamedTuple):
    x: Vector2
    y: Vector2
    origin: Vector2


class Transform3D(NamedTuple):
    basis: Basis
    origin: Vector3


class Projection(NamedTuple):
    x: Vector4
    y: Vector4
    z: Vector4
    w: Vector4


class ObjectId(NamedTuple):
    """An object's `get_instance_id()`. Objects themselves never cross."""

    id: int


class RID(NamedTuple):
    id: int


class PackedStringArray(list[str]):
    """A list of strings that Godot gets as a PackedStringArray instead of an Array."""
