"""What a module on the hot path is written with. One that imports from here is compiled.

Uncompiled, it gets these definitions; compiled, those of typed.pxd. In the compiled form `Int`,
`float`, `Bool` and the views are C types, and every other annotation is ignored.

A view is an array's items in one flat row, so a point's are at 3 * row + axis. It only borrows
them: the array must stay in a variable or a table while the view is used.
"""

from math import atan2, floor, sqrt
from typing import Any, Protocol, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

__all__ = ["atan2", "floor", "sqrt"]

_Item = TypeVar("_Item")
_Definition = TypeVar("_Definition")


class _View(Protocol[_Item]):
    def __len__(self) -> int: ...
    def __getitem__(self, index: int, /) -> _Item: ...
    def __setitem__(self, index: int, item: _Item, /) -> None: ...


Int: TypeAlias = int
"""64 bits, which it must never outgrow."""
Bool: TypeAlias = bool
Flags: TypeAlias = _View[bool]
Int32s: TypeAlias = _View[int]
Int64s: TypeAlias = _View[int]
Float32s: TypeAlias = _View[float]
Float64s: TypeAlias = _View[float]


def native(definition: _Definition) -> _Definition:
    """Makes a function, a method or a class a C one, which its own module uses at no cost."""
    return definition


def flags(array: NDArray[Any]) -> Flags:
    return _view(array, "bool", "?")


def int32s(array: NDArray[Any]) -> Int32s:
    return _view(array, "int32", "i")


def int64s(array: NDArray[Any]) -> Int64s:
    return _view(array, "int64", "q")


def float32s(array: NDArray[Any]) -> Float32s:
    return _view(array, "float32", "f")


def float64s(array: NDArray[Any]) -> Float64s:
    return _view(array, "float64", "d")


def new_flags(size: Int) -> NDArray[Any]:
    """Like the others below, it has no values yet."""
    return np.empty(size, bool)


def new_int32s(size: Int) -> NDArray[Any]:
    return np.empty(size, np.int32)


def new_int64s(size: Int) -> NDArray[Any]:
    return np.empty(size, np.int64)


def new_float64s(size: Int) -> NDArray[Any]:
    return np.empty(size, np.float64)


def new_points(size: Int) -> NDArray[Any]:
    return np.empty((size, 3), np.float32)


def is_like(values: object, model: NDArray[Any]) -> Bool:
    """Whether it is a contiguous array whose rows have the dtype and shape of the model's."""
    if type(values) is not np.ndarray or values.dtype is not model.dtype:
        return False
    return values.flags.c_contiguous and values.ndim > 0 and values.shape[1:] == model.shape[1:]


def take_rows(values: NDArray[Any], index: NDArray[Any]) -> NDArray[Any]:
    """Here and below the rows are contiguous, of any dtype, and the index is of int64."""
    return values.take(index, 0)


def put_rows(into: NDArray[Any], index: NDArray[Any], values: NDArray[Any]) -> None:
    """The values are like `into`: a row for each index, or one for all."""
    into[index] = values


def repeat_row(row: NDArray[Any], size: Int) -> NDArray[Any]:
    return row.repeat(size, 0)


def named_tuple(kind: type[_Item], a: object, b: object, c: object, d: object) -> _Item:
    """The kind is a `NamedTuple` of four fields, whose own `__new__` is five times as slow."""
    return kind(a, b, c, d)  # type: ignore[call-arg]


def word_at(data: bytes, at: Int) -> Int:
    """The unsigned little-endian 32 bits from a byte on. Like the next three, it checks bounds."""
    return int.from_bytes(_bytes_at(data, at, 4), "little")


def float64_at(data: bytes, at: Int) -> float:
    return _bytes_at(data, at, 8).cast("d")[0]


def text_at(data: bytes, at: Int, size: Int) -> str:
    return str(_bytes_at(data, at, size), "utf-8")


def rows_at(data: bytes, at: Int, count: Int, model: NDArray[Any]) -> NDArray[Any]:
    """A read-only view, of rows like the model's only one."""
    items = np.frombuffer(_bytes_at(data, at, count * model.nbytes), model.dtype)
    return items.reshape(count, *model.shape[1:])


def byte_count(array: NDArray[Any]) -> Int:
    return array.nbytes


def column_type(array: NDArray[Any]) -> Int:
    """Its `dtype.num`, or -1 unless it is one row of numpy's own items, in this machine's order."""
    return array.dtype.num if array.ndim == 1 and array.dtype.isbuiltin == 1 else -1


def new_buffer(size: Int) -> bytearray:
    """It has no values yet."""
    return bytearray(size)


def first_bytes(data: bytearray, size: Int) -> bytes:
    return bytes(data[:size])


def put_word(data: bytearray, at: Int, number: Int) -> Int:
    """Write the low 32 bits. Like the next two, it makes room and returns where the next goes."""
    return _put_bytes(data, at, (number & 0xFFFFFFFF).to_bytes(4, "little"))


def put_text(data: bytearray, at: Int, text: str) -> Int:
    """Write the size of its UTF-8 and then that."""
    # A file name in a traceback can hold lone surrogates, which must not cost the whole reply.
    raw = text.encode(errors="backslashreplace")
    return _put_bytes(data, put_word(data, at, len(raw)), raw)


def put_items(data: bytearray, at: Int, array: NDArray[Any]) -> Int:
    return _put_bytes(data, at, array.tobytes())


def _bytes_at(data: bytes, at: int, size: int) -> memoryview:
    if not 0 <= at <= at + size <= len(data):
        raise IndexError
    return memoryview(data)[at : at + size]


def _put_bytes(data: bytearray, at: int, raw: bytes) -> int:
    """With zeros up to a whole word."""
    raw += bytes(-len(raw) % 4)
    data[at : at + len(raw)] = raw
    return at + len(raw)


def _view(array: NDArray[Any], dtype: str, code: Any) -> _View[Any]:
    if array.dtype != dtype or not array.flags.c_contiguous:
        raise TypeError(f"expected a contiguous array of {dtype}")
    return memoryview(array.reshape(-1).view(np.uint8).data).cast(code)
