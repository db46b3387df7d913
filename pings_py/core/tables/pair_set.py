"""Sets of (ping, other) pairs, such as the responders that have acknowledged each ping.

A pair's key is its ping's index above the other's serial number. The index is enough, because a
ping's pairs are dropped when it ends.
"""

from collections.abc import Iterable

import numpy as np

from ...protocol.columns import NO_INTS, Bools, Ints, as_int64s
from ...protocol.ids import INDEX_BITS, INDEX_MASK, SERIAL_BITS
from ...protocol.typed import (
    Bool,
    Int,
    Int64s,
    flags,
    int64s,
    native,
    new_flags,
    new_int64s,
    repeat_row,
)

_INDEX_BITS: Int = INDEX_BITS
_INDEX_MASK: Int = INDEX_MASK
_SERIAL_BITS: Int = SERIAL_BITS
_SERIAL_MASK: Int = (1 << SERIAL_BITS) - 1
_PAGE_BITS: Int = 5
# Fibonacci hashing, in 31 bits so that no product outgrows an Int.
_GOLDEN: Int = 1_327_217_885
_LOW_BITS: Int = (1 << 31) - 1
_FREE: Int = -1
_NO_KEYS: Ints = np.array([_FREE], np.int64)


@native
class PairSet:
    """Changes make a new set, so history can keep an old one. The two share most of their pages."""

    _pages: dict[int, Ints]
    """By number, a hash table of the keys of some neighbouring pings. None is empty."""
    _number: Int
    _slots: Int64s
    """The page that was last looked at."""

    def __init__(self) -> None:
        self._pages, self._number = {}, -1

    def __bool__(self) -> Bool:
        return len(self._pages) > 0

    @property
    def keys(self) -> Ints:
        """All of them, sorted."""
        slots = np.concatenate([NO_INTS, *self._pages.values()])
        return np.sort(slots[slots != _FREE])

    def nbytes_apart_from(self, other: "PairSet") -> int:
        size: Int = 0
        for number, page in self._pages.items():
            if page is not other._pages.get(number):
                size += page.nbytes
        return size

    @native
    def holds(self, ping: Int, other: Int) -> Bool:
        """It is quickest if each ping's pairs are asked about together."""
        key = _key(ping, other)
        if _page_of(key) != self._number:
            self._number = _page_of(key)
            page = self._pages.get(self._number, _NO_KEYS)
            self._slots = int64s(page)
        return self._slots[_slot_for(self._slots, key)] == key

    def contains(self, pings: Ints, others: Ints) -> Bools:
        pings, others, found = as_int64s(pings), as_int64s(others), new_flags(len(pings))
        ping_of, other_of, is_found = int64s(pings), int64s(others), flags(found)
        for row in range(len(ping_of)):
            is_found[row] = self.holds(ping_of[row], other_of[row])
        return found

    def serials_with(self, ping: int) -> Ints:
        first_key = _key(ping, 0)
        page = self._pages.get(_page_of(first_key), _NO_KEYS)
        return np.sort(page[page >> SERIAL_BITS == ping & INDEX_MASK] - first_key)

    def adding(self, pings: Ints, others: Ints) -> "PairSet":
        pings, others, added = as_int64s(pings), as_int64s(others), new_int64s(len(pings))
        ping_of, other_of, keys = int64s(pings), int64s(others), int64s(added)
        for row in range(len(keys)):
            keys[row] = _key(ping_of[row], other_of[row])
        return self.with_keys(added)

    @native
    def with_keys(self, added: Ints) -> "PairSet":
        if not len(added):
            return self
        added = np.sort(added)
        keys, pages = int64s(added), self._pages.copy()
        start: Int = 0
        for end in range(1, len(keys) + 1):
            number = _page_of(keys[start])
            if end == len(keys) or _page_of(keys[end]) != number:
                pages[number] = _table_of([pages.get(number, NO_INTS), added[start:end]])
                start = end
        return _set_of(pages)

    def without_pings(self, indices: Ints) -> "PairSet":
        if not self:
            return self
        indices, numbers = as_int64s(indices), set()
        gone = int64s(indices)
        for row in range(len(gone)):
            numbers.add(gone[row] >> _PAGE_BITS)
        return self._without(numbers & self._pages.keys(), indices, _SERIAL_BITS, _INDEX_MASK)

    def without_others(self, ids: Ints) -> "PairSet":
        if not self:
            return self
        return self._without(self._pages, as_int64s(ids) >> INDEX_BITS, 0, _SERIAL_MASK)

    @native
    def _without(self, numbers: Iterable[int], parts: Ints, shift: Int, mask: Int) -> "PairSet":
        """Drop the keys, on these pages, whose `key >> shift & mask` is one of the parts."""
        pages, table = self._pages.copy(), _table_of([parts])
        gone = int64s(table)
        least: Int = parts.min(initial=mask)
        most: Int = parts.max(initial=0)
        for number in numbers:
            page, dropped = pages[number], []
            slots = int64s(page)
            for slot in range(len(slots)):
                part = slots[slot] >> shift & mask
                # One test of both bounds, which is seldom passed and so is guessed right.
                is_within: Bool = (part - least) | (most - part) >= 0
                if is_within and slots[slot] != _FREE and gone[_slot_for(gone, part)] == part:
                    dropped.append(slot)
            if dropped:
                pages[number] = _table_of([np.delete(page, dropped)])
                if pages[number].max() == _FREE:
                    del pages[number]
        return _set_of(pages)


@native
def _set_of(pages: dict[int, Ints]) -> PairSet:
    pairs: PairSet = PairSet()
    pairs._pages = pages
    return pairs


@native
def _key(ping: Int, other: Int) -> Int:
    return (ping & _INDEX_MASK) << _SERIAL_BITS | other >> _INDEX_BITS & _SERIAL_MASK


@native
def _page_of(key: Int) -> Int:
    return key >> _SERIAL_BITS >> _PAGE_BITS


@native
def _table_of(parts: list[Ints]) -> Ints:
    """A hash table of these arrays' keys. Its size is a power of 2, and over half is free."""
    count: Int = 0
    size: Int = 64
    for part in parts:
        keys = int64s(part)
        for row in range(len(keys)):
            count += keys[row] != _FREE
    while size <= 2 * count:
        size *= 2
    table = repeat_row(_NO_KEYS, size)
    slots = int64s(table)
    for part in parts:
        keys = int64s(part)
        for row in range(len(keys)):
            if keys[row] != _FREE:
                slots[_slot_for(slots, keys[row])] = keys[row]
    return table


@native
def _slot_for(slots: Int64s, key: Int) -> Int:
    """The one that holds the key, or else the free one that it would take."""
    folded = ((key & _SERIAL_MASK) + (key >> _SERIAL_BITS) * _GOLDEN) & _LOW_BITS
    slot = ((folded * _GOLDEN) & _LOW_BITS) * len(slots) >> 31
    while slots[slot] != key and slots[slot] != _FREE:
        slot = (slot + 1) & (len(slots) - 1)
    return slot
