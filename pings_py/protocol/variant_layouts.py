"""What reading and writing Godot's values share: their headers, and where their numbers lie."""

from collections.abc import Callable, Iterable
from struct import Struct
from typing import Any, NamedTuple

import numpy as np

from pings_py.protocol import godot_types as gd

MAX_DEPTH = 100
"""How deep containers may nest."""

# A value starts with a 32-bit header: the Variant.Type in the low byte, flags from bit 16 up.
NIL, BOOL, INT, FLOAT, STRING = range(5)
STRING_NAME, NODE_PATH, OBJECT, CALLABLE, SIGNAL = 21, 22, 24, 25, 26
DICTIONARY, ARRAY, _PACKED_BYTES, PACKED_STRINGS = 27, 28, 29, 34
WIDE = 1 << 16  # a flag in a header: 64-bit numbers; on an object, "only the id follows"


class WireError(ValueError):
    """Bytes that aren't one whole Godot value, or a value that Godot has no type for."""


class Layout(NamedTuple):
    """One fixed-size type: `build` makes it from its numbers and `flatten` gives them back."""

    header: int
    kind: type
    numbers: Struct
    build: Callable[[Any], object]
    flatten: Callable[[Any], Iterable[float]]


def _flat(header: int, kind: Any, numbers: str) -> Layout:
    return Layout(header, kind, Struct("<" + numbers), kind._make, tuple)


def _of_vectors(header: int, kind: Any, vector: Any, numbers: str) -> Layout:
    width = len(vector._fields)
    return Layout(
        header,
        kind,
        Struct("<" + numbers),
        lambda n: kind._make(vector._make(n[i : i + width]) for i in range(0, len(n), width)),
        lambda value: [number for part in value for number in part],
    )


def _basis_from_rows(n: Any) -> gd.Basis:
    return gd.Basis._make(gd.Vector3._make(n[column:9:3]) for column in range(3))


def _rows_of(basis: gd.Basis) -> list[float]:
    return [number for row in zip(*basis, strict=False) for number in row]


_LAYOUTS = (
    _flat(5, gd.Vector2, "2f"),
    _flat(6, gd.Vector2i, "2i"),
    _of_vectors(7, gd.Rect2, gd.Vector2, "4f"),
    _of_vectors(8, gd.Rect2i, gd.Vector2i, "4i"),
    _flat(9, gd.Vector3, "3f"),
    _flat(10, gd.Vector3i, "3i"),
    _of_vectors(11, gd.Transform2D, gd.Vector2, "6f"),
    _flat(12, gd.Vector4, "4f"),
    _flat(13, gd.Vector4i, "4i"),
    Layout(
        14,
        gd.Plane,
        Struct("<4f"),
        lambda n: gd.Plane(gd.Vector3._make(n[:3]), n[3]),
        lambda plane: (*plane.normal, plane.d),
    ),
    _flat(15, gd.Quaternion, "4f"),
    _of_vectors(16, gd.AABB, gd.Vector3, "6f"),
    Layout(17, gd.Basis, Struct("<9f"), _basis_from_rows, _rows_of),
    Layout(
        18,
        gd.Transform3D,
        Struct("<12f"),
        lambda n: gd.Transform3D(_basis_from_rows(n), gd.Vector3._make(n[9:])),
        lambda transform: (*_rows_of(transform.basis), *transform.origin),
    ),
    _of_vectors(19, gd.Projection, gd.Vector4, "16f"),
    _flat(20, gd.Color, "4f"),
    _flat(23, gd.RID, "q"),
    _flat(OBJECT | WIDE, gd.ObjectId, "q"),
)
LAYOUT_OF_KIND = {layout.kind: layout for layout in _LAYOUTS}
LAYOUT_OF_HEADER = {layout.header: layout for layout in _LAYOUTS}

# One row of each packed array.
ROW_OF_HEADER = {
    _PACKED_BYTES: np.zeros(1, "u1"),
    30: np.zeros(1, "i4"),
    31: np.zeros(1, "i8"),
    32: np.zeros(1, "f4"),
    33: np.zeros(1, "f8"),
    35: np.zeros((1, 2), "f4"),
    36: np.zeros((1, 3), "f4"),
    37: np.zeros((1, 4), "f4"),  # colours, which go back as the Vector4s below
    38: np.zeros((1, 4), "f4"),
}
HEADER_OF_COLUMN = {row.dtype: header for header, row in ROW_OF_HEADER.items() if row.ndim == 1}
HEADER_OF_COLUMN[np.dtype(bool)] = _PACKED_BYTES
HEADER_OF_WIDTH = {row.size: header for header, row in ROW_OF_HEADER.items() if row.ndim == 2}
