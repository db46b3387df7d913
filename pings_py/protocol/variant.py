"""Godot's `var_to_bytes` format, the encoding of every message between Godot and the engine.

| Godot                                    | Python                                          |
|------------------------------------------|-------------------------------------------------|
| null, bool, int, float                   | None, bool, int, float                          |
| String, StringName, NodePath             | str                                             |
| Array, Dictionary (typed or not)         | list (a tuple where it is a key), dict          |
| packed bytes, integers, floats           | (n,) uint8, int32, int64, float32, float64      |
| packed vectors and colours               | (n, 2), (n, 3), (n, 4) float32                  |
| PackedStringArray, maths types, RID      | the classes of `godot_types`                    |
| an Object                                | its `ObjectId`; a whole object is refused       |
| Callable, Signal                         | None                                            |

Decoded arrays are read-only views of the message. Tuples also encode as Array; `bytes` and bool
arrays as PackedByteArray; float64 vectors are rounded to float32.

This runs on every step, so the common types are handled inline, the commonest first.
"""

import contextlib
import io
import struct
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import chain
from struct import Struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import variant_layouts as layouts
from .godot_types import PackedStringArray

__all__ = ["ARRAY", "MAX_DEPTH", "WireError", "decode", "decode_start", "encode"]

MAX_DEPTH = 100
"""How deep containers may nest."""

# A value starts with a 32-bit header: the Variant.Type in the low byte, flags from bit 16 up.
NIL, BOOL, INT, FLOAT, STRING = range(5)
STRING_NAME, NODE_PATH, OBJECT, CALLABLE, SIGNAL = 21, 22, 24, 25, 26
DICTIONARY, ARRAY, PACKED_STRINGS = 27, 28, 34
WIDE_INT, WIDE_FLOAT = INT | layouts.WIDE, FLOAT | layouts.WIDE

_COUNT_MASK = 0x7FFFFFFF  # the top bit of a container's count is a flag that Godot ignores
_NUMBERS = {FLOAT: Struct("<f"), WIDE_FLOAT: Struct("<d"), WIDE_INT: Struct("<q")}
_PADDING = (b"", b"\0\0\0", b"\0\0", b"\0")
_CACHED_LENGTH = 64
_PLAIN_TYPES: dict[Any, Callable[[Any], object]] = {
    bytes | bytearray: lambda raw: np.frombuffer(raw, np.uint8),
    str: str.__str__,
    np.bool_: bool,
    int | np.integer: int,
    float | np.floating: float,
    np.ndarray: lambda array: array.tolist() if array.dtype == object else np.asarray(array),
    list | tuple: list,
    dict: dict,
}

_pack_word = Struct("<i").pack
_pack_words = Struct("<ii").pack
_pack_wide_int = Struct("<iq").pack
_pack_wide_float = Struct("<id").pack


class WireError(ValueError):
    """Bytes that aren't one whole Godot value, or a value that Godot has no type for."""


def decode(data: bytes) -> object:
    """Return the value that `var_to_bytes` wrote. Raises `WireError` for anything else."""
    if len(data) & 3:
        raise WireError(f"a value is a whole number of 4-byte words, not {len(data)} bytes")
    if type(data) is not bytes:
        data = bytes(data)
    words = memoryview(data).cast("I")  # Unsigned, so a negative size runs into the end.
    try:
        values, end = _read(data, words, 0, 1, 0)
    except (IndexError, struct.error):
        raise WireError("the data ends in the middle of a value") from None
    except UnicodeDecodeError:
        raise WireError("a string is not UTF-8") from None
    if end != len(words):
        raise WireError(f"the value takes {end * 4} bytes, but there are {len(data)}")
    return values[0]


def decode_start(data: bytes) -> list[Any]:
    """Of an Array that `decode` refuses, the items ahead of the fault."""
    items: list[Any] = []
    with contextlib.suppress(WireError, IndexError, TypeError, struct.error, UnicodeDecodeError):
        words, at = memoryview(data).cast("I"), 2
        while words[0] == ARRAY and len(items) < words[1] & _COUNT_MASK:
            item, at = _read(data, words, at, 1, 1)
            items += item
    return items


def encode(value: object) -> bytes:
    """Return bytes for `bytes_to_var`. Raises `WireError` if Godot can't hold the value."""
    # Joining a list of parts is as quick, but takes 100 bytes more for each number.
    written = io.BytesIO()
    try:
        _write((value,), written.write, 0)
    except (struct.error, OverflowError, TypeError) as error:
        raise WireError(f"a value doesn't fit its Godot type: {error}") from None
    return written.getvalue()


def _read(data: bytes, words: memoryview, at: int, count: int, depth: int) -> tuple[list[Any], int]:
    """Read `count` values from word `at` on; return them and the word that follows.

    Each value uses up a word or more and nothing is allocated ahead, so a false count runs into
    the end of the data instead of into memory.
    """
    if depth > MAX_DEPTH:
        raise WireError(f"containers nest more than {MAX_DEPTH} deep")
    values: list[Any] = []
    value: Any
    while count:
        count -= 1
        header = words[at]
        if header == STRING or header == STRING_NAME:  # noqa: SIM109 - faster than `in`
            start, size = at * 4 + 8, words[at + 1]
            value = data[start : start + size].decode()
            at += (size + 11) >> 2
        elif header in layouts.ROW_OF_HEADER:
            row, size = layouts.ROW_OF_HEADER[header], words[at + 1]
            try:
                value = np.frombuffer(data, row, size, at * 4 + 8)
            except ValueError:
                raise IndexError from None
            at += (value.nbytes + 11) >> 2
        elif header == ARRAY:
            value, at = _read(data, words, at + 2, words[at + 1] & _COUNT_MASK, depth + 1)
        elif header == DICTIONARY:
            value, at = _read(data, words, at + 2, (words[at + 1] & _COUNT_MASK) * 2, depth + 1)
            value = _pair_up(value)
        elif header == INT:
            value = words[at + 1]
            value = value if value <= 0x7FFFFFFF else value - (1 << 32)
            at += 2
        elif number := _NUMBERS.get(header):
            (value,) = number.unpack_from(data, at * 4 + 4)
            at += 1 + number.size // 4
        elif header == BOOL:
            value = words[at + 1] != 0
            at += 2
        else:
            value, at = _read_uncommon(data, words, at + 1, header, depth)
        values.append(value)
    return values, at


def _pair_up(items: list[Any]) -> dict[Any, Any]:
    pairs = {}
    stream = iter(items)
    for key in stream:
        pairs[key if type(key) is str else _as_key(key)] = next(stream)
    return pairs


def _as_key(key: object) -> object:
    if isinstance(key, list):
        return tuple(map(_as_key, key))
    if isinstance(key, dict | np.ndarray):
        raise WireError("a Dictionary or packed array can't be a Dictionary's key in Python")
    return key


def _read_uncommon(
    data: bytes, words: memoryview, at: int, header: int, depth: int
) -> tuple[object, int]:
    if header in (NIL, CALLABLE):
        return None, at
    if layout := layouts.LAYOUT_OF_HEADER.get(header):
        numbers = layout.numbers
        return layout.build(numbers.unpack_from(data, at * 4)), at + numbers.size // 4
    if header & ~(0b11 << 16) == ARRAY:
        at = _skip_element_type(data, words, at, header >> 16)
        return _read(data, words, at + 1, words[at] & _COUNT_MASK, depth + 1)
    if header & ~(0b1111 << 16) == DICTIONARY:
        at = _skip_element_type(data, words, at, header >> 16 & 0b11)
        at = _skip_element_type(data, words, at, header >> 18)
        items, at = _read(data, words, at + 1, (words[at] & _COUNT_MASK) * 2, depth + 1)
        return _pair_up(items), at
    if header == PACKED_STRINGS:
        texts, at = _read_texts(data, words, at + 1, words[at])
        return PackedStringArray(text.removesuffix("\0") for text in texts), at
    if header == NODE_PATH:
        names, at_subnames = _read_texts(data, words, at + 3, words[at] & _COUNT_MASK)
        subnames, end = _read_texts(data, words, at_subnames, words[at + 1])
        root = "/" if words[at + 2] & 1 else ""
        return ":".join([root + "/".join(names), *subnames]), end
    if header == SIGNAL:
        return None, _read_texts(data, words, at, 1)[1] + 2
    if header == OBJECT:
        raise WireError("objects are never decoded: use var_to_bytes, which sends only their ids")
    raise WireError(f"unknown type header {header:#x} at byte {at * 4 - 4}")


def _skip_element_type(data: bytes, words: memoryview, at: int, kind: int) -> int:
    """A typed container names its type by nothing (0), a number (1), a class or a script."""
    return at + kind if kind < 2 else _read_texts(data, words, at, 1)[1]


def _read_texts(data: bytes, words: memoryview, at: int, count: int) -> tuple[list[str], int]:
    texts = []
    for _ in range(count):
        size = words[at]
        texts.append(data[at * 4 + 4 : at * 4 + 4 + size].decode())
        at += (size + 7) >> 2
    return texts, at


def _write(values: Iterable[Any], put: Callable[[Any], object], depth: int) -> None:  # noqa: C901
    if depth > MAX_DEPTH:
        raise WireError(f"containers nest more than {MAX_DEPTH} deep, or one holds itself")
    for value in values:
        kind = type(value)
        if kind is str and len(value) <= _CACHED_LENGTH:
            put(_short_string(value))
        elif kind is np.ndarray and value.dtype.kind != "O":
            header, array = layouts.HEADER_OF_COLUMN.get(value.dtype), value
            if header is None or value.ndim != 1:
                header, array = _fit_array(value)
            put(_pack_words(header, len(array)))
            put(array.tobytes() + _PADDING[array.nbytes & 3])
        elif kind is list or kind is tuple:
            put(_pack_words(ARRAY, len(value)))
            _write(value, put, depth + 1)
        elif kind is dict:
            put(_pack_words(DICTIONARY, len(value)))
            _write(chain.from_iterable(value.items()), put, depth + 1)
        elif kind is int:
            if -0x80000000 <= value <= 0x7FFFFFFF:
                put(_pack_words(INT, value))
            else:
                put(_pack_wide_int(WIDE_INT, value))
        elif kind is float:
            put(_pack_wide_float(WIDE_FLOAT, value))
        elif kind is bool:
            put(_pack_words(BOOL, value))
        elif value is None:
            put(_pack_word(NIL))
        elif kind is str:
            put(_pack_word(STRING) + _text_bytes(value))
        elif layout := layouts.LAYOUT_OF_KIND.get(kind):
            put(_pack_word(layout.header) + layout.numbers.pack(*layout.flatten(value)))
        elif kind is PackedStringArray:
            put(_pack_words(PACKED_STRINGS, len(value)))
            put(b"".join(_text_bytes(text + "\0") for text in value))
        else:
            _write((_as_plain(value),), put, depth)


def _text_bytes(text: str) -> bytes:
    # A file name in a traceback can hold lone surrogates, which must not cost the whole reply.
    raw = text.encode(errors="backslashreplace")
    return _pack_word(len(raw)) + raw + _PADDING[len(raw) & 3]


@lru_cache(maxsize=4096)
def _short_string(text: str) -> bytes:
    return _pack_word(STRING) + _text_bytes(text)


def _fit_array(array: NDArray[Any]) -> tuple[int, NDArray[Any]]:
    """Return the header of the packed array that can hold this one, and the data as it goes."""
    if array.ndim == 2 and array.dtype.kind == "f" and array.shape[1] in layouts.HEADER_OF_WIDTH:
        return layouts.HEADER_OF_WIDTH[array.shape[1]], array.astype("<f4", copy=False)
    if array.ndim == 1:
        for dtype, header in layouts.HEADER_OF_COLUMN.items():
            if (dtype.kind == "f") == (array.dtype.kind == "f") and np.can_cast(array.dtype, dtype):
                return header, array.astype(dtype)
    raise WireError(f"Godot has no packed array for {array.dtype} of shape {array.shape}")


def _as_plain(value: object) -> object:
    """Turn enums, numpy scalars and other subclasses into the plain type that they stand for."""
    for kind, as_plain in _PLAIN_TYPES.items():
        if isinstance(value, kind):
            return as_plain(value)
    raise WireError(f"Godot has no type for a {type(value).__name__}")
