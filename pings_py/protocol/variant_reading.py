"""From the bytes of `var_to_bytes` to Python's values. variant.py has the table of types."""

import contextlib
import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import variant_layouts as layouts
from .godot_types import PackedStringArray
from .typed import Int, byte_count, float64_at, native, rows_at, text_at, word_at
from .variant_layouts import LAYOUT_OF_HEADER, ROW_OF_HEADER, WIDE, WireError

# Those that every step meets, as C's numbers.
_WIDE_FLOAT: Int = layouts.FLOAT | WIDE
_STRING: Int = layouts.STRING
_STRING_NAME: Int = layouts.STRING_NAME
_DICTIONARY: Int = layouts.DICTIONARY
_ARRAY: Int = layouts.ARRAY
_MAX_DEPTH: Int = layouts.MAX_DEPTH
_COUNT_MASK: Int = 0x7FFFFFFF  # The top bit of a container's count is a flag that Godot ignores.

_NUMBERS = {
    layouts.INT: struct.Struct("<i"),
    layouts.INT | WIDE: struct.Struct("<q"),
    layouts.FLOAT: struct.Struct("<f"),
}


def decode(data: bytes) -> object:
    """Return the value that `var_to_bytes` wrote. Raises `WireError` for anything else."""
    if len(data) & 3:
        raise WireError(f"a value is a whole number of 4-byte words, not {len(data)} bytes")
    reader: _Reader = _Reader(data)
    try:
        value = reader.value(0)
    except (IndexError, struct.error):
        raise WireError("the data ends in the middle of a value") from None
    except UnicodeDecodeError:
        raise WireError("a string is not UTF-8") from None
    if reader.at != len(data):
        raise WireError(f"the value takes {reader.at} bytes, but there are {len(data)}")
    return value


def decode_start(data: bytes) -> list[Any]:
    """Of an Array that `decode` refuses, the items ahead of the fault."""
    items: list[Any] = []
    reader: _Reader = _Reader(data)
    with contextlib.suppress(WireError, IndexError, struct.error, UnicodeDecodeError):
        if not len(data) & 3 and reader.word() == _ARRAY:
            for _ in range(reader.word() & _COUNT_MASK):
                items.append(reader.value(1))  # noqa: PERF401 - those ahead of a fault stay
    return items


@native
class _Reader:
    """Each value uses up a word or more and nothing is allocated ahead, so a false count runs into
    the end of the data, as an `IndexError`, instead of into memory.
    """

    at: Int
    _data: bytes

    def __init__(self, data: bytes) -> None:
        self.at = 0
        self._data = data if type(data) is bytes else bytes(data)

    @native
    def word(self) -> Int:
        self.at += 4
        return word_at(self._data, self.at - 4)

    @native
    def value(self, depth: Int) -> Any:
        header = self.word()
        if header == _STRING or header == _STRING_NAME:  # noqa: SIM109 - `in` isn't compiled
            return self._text()
        if header == _DICTIONARY:
            return self._dictionary(depth)
        if header == _ARRAY:
            return self._list(depth)
        if header == _WIDE_FLOAT:
            self.at += 8
            return float64_at(self._data, self.at - 8)
        if header in ROW_OF_HEADER:
            return self._array(ROW_OF_HEADER[header])
        if header in _NUMBERS:
            return self._numbers(_NUMBERS[header])[0]
        return self._uncommon(header, depth)

    @native
    def _text(self) -> str:
        size = self.word()
        text = text_at(self._data, self.at, size)
        self.at += (size + 3) & ~3
        return text

    @native
    def _array(self, row: NDArray[Any]) -> NDArray[Any]:
        count = self.word()
        array = rows_at(self._data, self.at, count, row)
        self.at += (byte_count(array) + 3) & ~3
        return array

    @native
    def _numbers(self, numbers: struct.Struct) -> tuple[Any, ...]:
        values = numbers.unpack_from(self._data, self.at)
        self.at += numbers.size
        return values

    @native
    def _count(self, depth: Int) -> Int:
        if depth >= _MAX_DEPTH:
            raise WireError(f"containers nest more than {_MAX_DEPTH} deep")
        return self.word() & _COUNT_MASK

    @native
    def _list(self, depth: Int) -> list[Any]:
        return [self.value(depth + 1) for _ in range(self._count(depth))]

    @native
    def _dictionary(self, depth: Int) -> dict[Any, Any]:
        pairs = {}
        for _ in range(self._count(depth)):
            key = self.value(depth + 1)
            pairs[key if type(key) is str else _as_key(key)] = self.value(depth + 1)
        return pairs

    @native
    def _uncommon(self, header: Int, depth: Int) -> object:
        if header == layouts.BOOL:
            return self.word() != 0
        if header in (layouts.NIL, layouts.CALLABLE):
            return None
        if layout := LAYOUT_OF_HEADER.get(header):
            return layout.build(self._numbers(layout.numbers))
        if header & ~(0b11 << 16) == _ARRAY:
            self._skip_element_type(header >> 16)
            return self._list(depth)
        if header & ~(0b1111 << 16) == _DICTIONARY:
            self._skip_element_type(header >> 16 & 0b11)
            self._skip_element_type(header >> 18)
            return self._dictionary(depth)
        if header == layouts.PACKED_STRINGS:
            return PackedStringArray([text.removesuffix("\0") for text in self._texts(self.word())])
        if header == layouts.NODE_PATH:
            return self._node_path()
        if header == layouts.SIGNAL:
            self._text()
            self.at += 8  # its object's id
            return None
        if header == layouts.OBJECT:
            raise WireError(
                "objects are never decoded: use var_to_bytes, which sends only their ids"
            )
        raise WireError(f"unknown type header {header:#x} at byte {self.at - 4}")

    @native
    def _skip_element_type(self, kind: Int) -> None:
        """A typed container names its type by nothing (0), a number (1), a class or a script."""
        if kind < 2:
            self.at += 4 * kind
        else:
            self._text()

    @native
    def _texts(self, count: Int) -> list[str]:
        return [self._text() for _ in range(count)]

    @native
    def _node_path(self) -> str:
        names = self.word() & _COUNT_MASK
        subnames = self.word()
        root = "/" if self.word() & 1 else ""
        path = root + "/".join(self._texts(names))
        return ":".join([path, *self._texts(subnames)])


def _as_key(key: object) -> object:
    if isinstance(key, list):
        return tuple(map(_as_key, key))
    if isinstance(key, (dict, np.ndarray)):
        raise WireError("a Dictionary or packed array can't be a Dictionary's key in Python")
    return key
