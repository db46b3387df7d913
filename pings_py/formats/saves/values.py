"""The form of a ping's own fields, which may hold whatever both JSON and a host can stand for.

Null, booleans, text, lists and short floats are themselves. All else is `{tag: content}`.
"""

import typing
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...protocol import godot_types
from .forms import FLOAT, INT, TEXT, Form, SaveError, expected, list_of, record, whole

_DEEPEST = 64
_MATHS: dict[str, Any] = {
    name: kind
    for name, kind in vars(godot_types).items()
    if hasattr(kind, "_fields") and name not in ("ObjectId", "RID")
}
_PARTS = {name: list(typing.get_type_hints(kind).values()) for name, kind in _MATHS.items()}
_DTYPES = ("bool", "uint8", "int32", "int64", "float32", "float64")
_PACKED = record(
    "save.packed", dtype=TEXT, width=whole(0, 4), items=list_of(Form(lambda x: x, lambda _, x: x))
)


@dataclass(frozen=True, slots=True)
class Reference:
    """An object of the game, by its key."""

    key: str


def map_leaves(value: Any, change: Callable[[Any], Any], depth: int = 0) -> Any:
    """A copy of the plain containers, with `change` applied to everything else in them."""
    if depth > _DEEPEST:
        raise TypeError(f"its containers nest more than {_DEEPEST} deep, or one holds itself")
    if type(value) is dict:
        return {
            map_leaves(key, change, depth + 1): map_leaves(each, change, depth + 1)
            for key, each in value.items()
        }
    if type(value) in (list, tuple, set, frozenset):
        return type(value)(map_leaves(each, change, depth + 1) for each in value)
    return change(value)


def is_savable(value: object) -> bool:
    """Of something that is no plain container."""
    if isinstance(value, np.ndarray):
        shape_fits = value.ndim == 1 or (value.ndim == 2 and 2 <= value.shape[1] <= 4)
        return shape_fits and value.dtype.name in _DTYPES
    if isinstance(value, int):
        return -(2**63) <= value < 2**63
    plain = (float, str, bytes, Reference, godot_types.PackedStringArray, *_MATHS.values())
    return value is None or isinstance(value, plain)


def _write(value: Any) -> Any:
    if value is None or isinstance(value, (bool, str)):
        return value
    if isinstance(value, float):
        return short if isinstance(short := FLOAT.write(value), float) else {"float": short}
    if isinstance(value, int):
        return {"int": INT.write(value)}
    if isinstance(value, Reference):
        return {"object": value.key}
    if isinstance(value, np.ndarray):
        items = map((FLOAT if value.dtype.kind == "f" else INT).write, value.ravel().tolist())
        width = value.shape[1] if value.ndim == 2 else 0
        return {"packed": {"dtype": value.dtype.name, "width": width, "items": list(items)}}
    if isinstance(value, bytes):
        return {"bytes": value.hex()}
    if isinstance(value, dict):
        return {"dict": [[_write(key), _write(each)] for key, each in value.items()]}
    items = map(_write, value)
    return list(items) if type(value) is list else {type(value).__name__: list(items)}


def _read(place: str, data: Any, depth: int = 0) -> Any:
    if depth > 3 * _DEEPEST:
        raise SaveError(f"{place} nests too deep")
    if data is None or type(data) in (bool, str):
        return data
    if type(data) in (float, int):
        return FLOAT.read(place, data)
    if type(data) is list:
        return [_read(place, each, depth + 1) for each in data]
    if type(data) is not dict or len(data) != 1:
        raise expected(place, "a value", data)
    ((tag, content),) = data.items()
    try:
        if tag in _LEAVES:
            return _LEAVES[tag](place, content)
        if type(content) is not list:
            raise expected(place, "a value", data)
        return _build(tag, _read(place, content, depth + 1))
    except (TypeError, ValueError, OverflowError, KeyError) as error:
        raise SaveError(f"{place} is damaged: {error!s:.200}") from None


def _build(tag: str, items: list[Any]) -> Any:
    if tag in _MATHS:
        # Python lets a whole number stand for a float, as in Vector3(1, 0, 0).
        kinds = [(int, float) if kind is float else kind for kind in _PARTS[tag]]
        if not all(isinstance(item, kind) for item, kind in zip(items, kinds, strict=True)):
            raise TypeError(f"these are not the parts of a {tag}")
        return _MATHS[tag](*items)
    if tag == "PackedStringArray":
        return godot_types.PackedStringArray(TEXT.read("each item", item) for item in items)
    return {"dict": dict, "tuple": tuple, "set": set, "frozenset": frozenset}[tag](items)


def _read_packed(place: str, content: Any) -> Any:
    packed = _PACKED.read(place, content)
    if packed["dtype"] not in _DTYPES or packed["width"] == 1:
        raise ValueError("there is no such packed array")
    form = FLOAT if packed["dtype"].startswith("float") else INT
    with np.errstate(over="ignore"):
        array = np.asarray(list_of(form).read(place, packed["items"])).astype(packed["dtype"])
    return array.reshape(-1, packed["width"]) if packed["width"] else array


_LEAVES: dict[str, Callable[[str, Any], Any]] = {
    "float": FLOAT.read,
    "int": INT.read,
    "object": lambda place, key: Reference(TEXT.read(place, key)),
    "bytes": lambda place, digits: bytes.fromhex(TEXT.read(place, digits)),
    "packed": _read_packed,
}


def _read_whole(place: str, data: Any) -> Any:
    try:
        return map_leaves(_read(place, data), lambda leaf: leaf)
    except TypeError as error:
        raise SaveError(f"{place} is damaged: {error}") from None


VALUE = Form(_write, _read_whole)
