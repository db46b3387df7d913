"""From Python's values to bytes for `bytes_to_var`. variant.py has the table of types."""

import struct
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import ndarray
from numpy.typing import NDArray

from . import variant_layouts as layouts
from .godot_types import PackedStringArray
from .typed import Int, column_type, first_bytes, native, new_buffer, put_items, put_text, put_word
from .variant_layouts import HEADER_OF_COLUMN, HEADER_OF_WIDTH, WIDE, WireError

# Those that every step meets, as C's numbers.
_INT: Int = layouts.INT
_WIDE_INT: Int = layouts.INT | WIDE
_STRING: Int = layouts.STRING
_DICTIONARY: Int = layouts.DICTIONARY
_ARRAY: Int = layouts.ARRAY
_MAX_DEPTH: Int = layouts.MAX_DEPTH
_GREATEST_INT: Int = 0x7FFFFFFF
_USUAL_SIZE: Int = 4096

_LEAST_WIDE_INT, _GREATEST_WIDE_INT = -(1 << 63), (1 << 63) - 1
_PLAIN_TYPES: dict[Any, Callable[[Any], object]] = {
    bytes | bytearray: lambda raw: np.frombuffer(raw, np.uint8),
    str: str.__str__,
    np.bool_: bool,
    int | np.integer: int,
    float | np.floating: float,
    ndarray: np.asarray,
    list | tuple: list,
    dict: dict,
}
_HEADER_OF_TYPE = {dtype.num: header for dtype, header in HEADER_OF_COLUMN.items()}
_WIDE_FLOAT = struct.Struct("<d")


def encode(value: object) -> bytes:
    """Return bytes for `bytes_to_var`. Raises `WireError` if Godot can't hold the value."""
    writer: _Writer = _Writer()
    try:
        writer.value(value, 0)
    except (struct.error, OverflowError, TypeError) as error:
        raise WireError(f"a value doesn't fit its Godot type: {error}") from None
    return writer.written()


@native
class _Writer:
    _data: bytearray
    _at: Int

    def __init__(self) -> None:
        self._data = new_buffer(_USUAL_SIZE)
        self._at = 0

    @native
    def written(self) -> bytes:
        return first_bytes(self._data, self._at)

    @native
    def value(self, value: Any, depth: Int) -> None:
        if type(value) is str:
            self._word(_STRING)
            self._at = put_text(self._data, self._at, value)
        elif type(value) is dict:
            self._begin_container(_DICTIONARY, len(value), depth)
            for key, each in value.items():
                self.value(key, depth + 1)
                self.value(each, depth + 1)
        elif type(value) is list or type(value) is tuple:
            self._begin_container(_ARRAY, len(value), depth)
            for each in value:
                self.value(each, depth + 1)
        elif type(value) is int:
            self._int(value)
        elif type(value) is ndarray:
            self._array(value, depth)
        else:
            self._uncommon(value, depth)

    @native
    def _word(self, number: Int) -> None:
        self._at = put_word(self._data, self._at, number)

    @native
    def _begin_container(self, header: Int, count: Int, depth: Int) -> None:
        if depth >= _MAX_DEPTH:
            raise WireError(f"containers nest more than {_MAX_DEPTH} deep, or one holds itself")
        self._word(header)
        self._word(count)

    @native
    def _int(self, value: int) -> None:
        if not _LEAST_WIDE_INT <= value <= _GREATEST_WIDE_INT:
            raise OverflowError("a whole number has at most 64 bits")
        number: Int = value
        is_wide = number > _GREATEST_INT or number < -_GREATEST_INT - 1
        self._word(_WIDE_INT if is_wide else _INT)
        self._word(number)
        if is_wide:
            self._word(number >> 32)

    @native
    def _array(self, array: NDArray[Any], depth: Int) -> None:
        item_type: object = column_type(array)
        if item_type in _HEADER_OF_TYPE:
            header = _HEADER_OF_TYPE[item_type]
        elif array.dtype == object:
            self.value(array.tolist(), depth)
            return
        else:
            header, array = _fit_array(array)
        self._word(header)
        self._word(len(array))
        self._at = put_items(self._data, self._at, array)

    @native
    def _uncommon(self, value: Any, depth: Int) -> None:
        if type(value) is float:
            self._numbers(layouts.FLOAT | WIDE, _WIDE_FLOAT.pack(value))
        elif type(value) is bool:
            self._word(layouts.BOOL)
            self._word(value)
        elif value is None:
            self._word(layouts.NIL)
        elif layout := layouts.LAYOUT_OF_KIND.get(type(value)):
            self._numbers(layout.header, layout.numbers.pack(*layout.flatten(value)))
        elif type(value) is PackedStringArray:
            self._word(layouts.PACKED_STRINGS)
            self._word(len(value))
            for text in value:
                self._at = put_text(self._data, self._at, text + "\0")
        else:
            self.value(_as_plain(value), depth)

    @native
    def _numbers(self, header: Int, packed: bytes) -> None:
        self._word(header)
        self._at = put_items(self._data, self._at, np.frombuffer(packed, np.uint8))


def _fit_array(array: NDArray[Any]) -> tuple[int, NDArray[Any]]:
    """Return the header of the packed array that can hold this one, and the data as it goes."""
    if array.ndim == 2 and array.dtype.kind == "f" and array.shape[1] in HEADER_OF_WIDTH:
        return HEADER_OF_WIDTH[array.shape[1]], array.astype("<f4", copy=False)
    if array.ndim == 1:
        for dtype, header in HEADER_OF_COLUMN.items():
            if (dtype.kind == "f") == (array.dtype.kind == "f") and np.can_cast(array.dtype, dtype):
                return header, array.astype(dtype)
    raise WireError(f"Godot has no packed array for {array.dtype} of shape {array.shape}")


def _as_plain(value: object) -> object:
    """Turn enums, numpy scalars and other subclasses into the plain type that they stand for."""
    for kind, as_plain in _PLAIN_TYPES.items():
        if isinstance(value, kind):
            return as_plain(value)
    raise WireError(f"Godot has no type for a {type(value).__name__}")
