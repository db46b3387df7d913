"""Stores a crowd's positions and facings as their changes, which are few and small.

docs/recordings.md describes the bytes. Numbers are subtracted as whole numbers, by their bits, so
that nothing is rounded.
"""

import copy
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ...protocol.columns import as_int64s

# By the stored name of a command, that of its vectors.
_VECTORS = {"MoveAnchors": "position", "TurnAnchors": "facing"}
_PACKED = "Packed"
# Fewer would slow a small game's step for a few bytes.
_FEWEST_ROWS = 32
# It bounds the memory that a damaged file can ask for.
_MOST_SLOTS = 1 << 20
_ROW_BYTES = 16


class Deltas:
    """The writer's and the reader's see the same entries in the same order, and so stay alike."""

    def __init__(self) -> None:
        self._tracks = {name: _Track() for name in _VECTORS}

    def fork(self) -> Self:
        return copy.deepcopy(self)

    def pack(self, entry: Any) -> tuple[Any, int]:
        """The entry as it is stored, and the bytes of the rows that were packed, if any were."""
        fields = _fields_of(entry)
        if not fields or not _is_packable(fields.get("slot"), fields.get(_VECTORS[entry[0]])):
            return entry, 0
        name, fields = entry[0], dict(fields)
        slots, vectors = fields.pop("slot"), fields.pop(_VECTORS[name])
        fields[_PACKED] = self._tracks[name].pack(slots, vectors)
        return [name, fields, *entry[2:]], len(slots) * _ROW_BYTES

    def unpack(self, entry: Any) -> int:
        """Undo `pack` in place, and return the same bytes. Raises `ValueError` for damage."""
        match (fields := _fields_of(entry)).pop(_PACKED, None):
            case None:
                return 0
            case [gaps, changed, planes] if (
                (gaps is None or _is_column(gaps, np.int32))
                and _is_column(changed, np.uint8)
                and _is_column(planes, np.uint8)
            ):
                slots, vectors = self._tracks[entry[0]].unpack(gaps, changed, planes)
                fields["slot"], fields[_VECTORS[entry[0]]] = slots, vectors
                return len(slots) * _ROW_BYTES
        raise ValueError("they aren't three arrays")


class _Track:
    """The last packed rows of one command."""

    def __init__(self) -> None:
        self._slots = np.zeros(0, np.int32)
        self._bits = np.zeros((0, 3), np.int32)
        """Of the last vector of each slot."""

    def pack(self, slots: NDArray[Any], vectors: NDArray[Any]) -> list[Any]:
        gaps = None
        if not np.array_equal(slots, self._slots):
            gaps = np.diff(slots, prepend=np.int32(0))
            self._choose(slots.copy())
        bits = np.ascontiguousarray(vectors).view(np.int32)
        changes = (bits - self._bits.take(slots, 0)).ravel()
        is_changed = changes != 0
        self._keep(bits)
        return [gaps, np.packbits(is_changed), _as_planes(changes[is_changed])]

    def unpack(
        self, gaps: NDArray[Any] | None, changed: NDArray[Any], planes: NDArray[Any]
    ) -> tuple[NDArray[Any], NDArray[Any]]:
        if gaps is not None:
            if not _are_slots(slots := gaps.cumsum(dtype=np.int32)):
                raise ValueError("a slot is out of range")
            self._choose(slots)
        bits = self._bits.take(self._slots, 0)
        if len(changed) != -(-bits.size // 8):
            raise ValueError("they don't match their slots")
        at = as_int64s(np.unpackbits(changed, count=bits.size).view(bool).nonzero()[0])
        if len(planes) != 4 * len(at):
            raise ValueError("their changes don't add up")
        bits.ravel()[at] += _from_planes(planes)
        self._keep(bits)
        return self._slots, bits.view(np.float32)

    def _choose(self, slots: NDArray[Any]) -> None:
        slots.flags.writeable = False  # Later entries share it.
        self._slots = slots
        if (missing := slots.max() + 1 - len(self._bits)) > 0:
            self._bits = np.pad(self._bits, ((0, missing), (0, 0)))

    def _keep(self, bits: NDArray[Any]) -> None:
        # As one item a row, which numpy moves several times as fast as three.
        self._bits.view("V12").put(self._slots, bits.view("V12"))


def _as_planes(changes: NDArray[Any]) -> NDArray[Any]:
    """With the sign in the lowest bit, high bytes are mostly zeros, which go together in runs."""
    folded: NDArray[Any] = (changes << 1) ^ (changes >> 31)
    return folded.view(np.uint8).reshape(-1, 4).T.ravel()


def _from_planes(planes: NDArray[Any]) -> NDArray[Any]:
    folded = planes.reshape(4, -1).T.copy().view(np.uint32).ravel()
    changes: NDArray[Any] = (folded >> 1) ^ -(folded & 1)
    return changes.view(np.int32)


def _fields_of(entry: Any) -> dict[str, Any]:
    """Empty unless it is a command with vectors."""
    match entry:
        case [str(name), dict(fields), *_] if name in _VECTORS:
            return fields
    return {}


def _is_packable(slots: Any, vectors: Any) -> bool:
    if not (_is_column(slots, np.int32) and len(slots) >= _FEWEST_ROWS and _are_slots(slots)):
        return False
    is_float32 = isinstance(vectors, np.ndarray) and vectors.dtype == np.float32
    return is_float32 and vectors.shape == (len(slots), 3)


def _is_column(value: Any, dtype: type) -> bool:
    return isinstance(value, np.ndarray) and value.dtype == dtype and value.ndim == 1


def _are_slots(slots: NDArray[Any]) -> bool:
    return bool(0 < len(slots) <= _MOST_SLOTS and slots.min() >= 0 and slots.max() < _MOST_SLOTS)
