"""Sets of (ping, other) pairs, such as the responders that have acknowledged each ping.

A pair's key is its ping's index above the other's serial number. The index is enough, because a
ping's pairs are dropped when it ends.
"""

from collections.abc import Iterable

import numpy as np

from ...protocol.columns import NO_INTS, Bools, Ints, as_int64s, kept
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
_PINGS_A_PAGE: Int = 1 << _PAGE_BITS
_SLOTS: Int = 256
_NO_KEY = np.array([-1], np.int64)


@native
class _Page:
    """The keys of some neighbouring pings.

    They are sorted: hashed, they take thrice the memory, and a large step waits for each probe.
    """

    keys: Ints
    _keys: Int64s
    _array: Ints
    _starts: Int64s
    """For each ping, and one more: where its keys begin."""

    def __init__(self, keys: Ints) -> None:
        self.keys, self._array = keys, np.zeros(_PINGS_A_PAGE + 1, np.int64)
        self._keys, self._starts = int64s(self.keys), int64s(self._array)
        for row in range(len(self._keys)):
            self._starts[(self._keys[row] >> _SERIAL_BITS & _PINGS_A_PAGE - 1) + 1] = row + 1
        for place in range(_PINGS_A_PAGE):
            self._starts[place + 1] = max(self._starts[place], self._starts[place + 1])

    @native
    def holds(self, key: Int) -> Bool:
        place = key >> _SERIAL_BITS & _PINGS_A_PAGE - 1
        at: Int = self._starts[place]
        count = self._starts[place + 1] - at
        while count > 1:
            half = count >> 1
            at += half * (self._keys[at + half] <= key)  # A branch would often go wrong.
            count -= half
        return count > 0 and self._keys[at] == key

    @native
    def spread(self, index: Int, slots: Int64s) -> None:
        """Write a ping's keys into the slots that their low bits name, or the first of many."""
        start = self._starts[index & _PINGS_A_PAGE - 1]
        for at in range(start, min(self._starts[(index & _PINGS_A_PAGE - 1) + 1], start + _SLOTS)):
            slots[self._keys[at] & _SLOTS - 1] = self._keys[at]


_NO_PAGE = _Page(NO_INTS)


@native
class Lookup:
    """Tells whether pairs are in a set. It is quickest if each ping's are asked about together."""

    _pages: dict[int, _Page]
    _index: Int
    _page: _Page
    """That of the ping that was last asked about."""
    _array: Ints
    _slots: Int64s
    """Most of that ping's keys, which spares them a search."""

    def __init__(self, pages: dict[int, _Page]) -> None:
        self._pages, self._index, self._array = pages, -1, repeat_row(_NO_KEY, _SLOTS)
        self._slots = int64s(self._array)

    @native
    def holds(self, ping: Int, other: Int) -> Bool:
        key = _key(ping, other)
        if ping & _INDEX_MASK != self._index:
            if _page_of(key) != self._index >> _PAGE_BITS:
                self._page = self._pages.get(_page_of(key), _NO_PAGE)
            self._index = ping & _INDEX_MASK
            self._page.spread(self._index, self._slots)
        return self._slots[key & _SLOTS - 1] == key or self._page.holds(key)


@native
class PairSet:
    """Changes make a new set, so history can keep an old one. The two share most of their pages."""

    _pages: dict[int, _Page]
    """By number. None is empty."""

    def __init__(self) -> None:
        self._pages = {}

    def __bool__(self) -> Bool:
        return len(self._pages) > 0

    @property
    def keys(self) -> Ints:
        """All of them, sorted."""
        return np.sort(np.concatenate([NO_INTS, *(page.keys for page in self._pages.values())]))

    def nbytes_apart_from(self, other: "PairSet") -> int:
        size: Int = 0
        for number, page in self._pages.items():
            if page is not other._pages.get(number):
                size += page.keys.nbytes + 8 * _PINGS_A_PAGE
        return size

    @native
    def lookup(self) -> Lookup:
        return Lookup(self._pages)

    def contains(self, pings: Ints, others: Ints) -> Bools:
        pings, others, found = as_int64s(pings), as_int64s(others), new_flags(len(pings))
        ping_of, other_of, is_found = int64s(pings), int64s(others), flags(found)
        lookup: Lookup = self.lookup()
        for row in range(len(ping_of)):
            is_found[row] = lookup.holds(ping_of[row], other_of[row])
        return found

    def serials_with(self, ping: int) -> Ints:
        first_key = _key(ping, 0)
        keys = self._pages.get(_page_of(first_key), _NO_PAGE).keys
        serials: Ints = keys[keys >> SERIAL_BITS == ping & INDEX_MASK] - first_key
        return serials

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
                pages[number] = _Page(_union(pages.get(number, _NO_PAGE).keys, added[start:end]))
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
        pages = self._pages.copy()
        gone: _Page = _Page(np.sort(parts))  # They are small enough to pass for one ping's keys.
        for number in numbers:
            before = pages[number].keys
            staying = new_flags(len(before))
            keys, stays = int64s(before), flags(staying)
            for row in range(len(keys)):
                stays[row] = not gone.holds(keys[row] >> shift & mask)
            if not len(after := kept(before, staying)):
                del pages[number]
            elif after is not before:
                pages[number] = _Page(after)
        return _set_of(pages)


@native
def _set_of(pages: dict[int, _Page]) -> PairSet:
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
def _union(some: Ints, others: Ints) -> Ints:
    """Of sorted keys, without repeats."""
    both = np.concatenate([some, others])
    both.sort(kind="stable")  # It merges the two runs.
    is_first = new_flags(len(both))
    keys, stays = int64s(both), flags(is_first)
    for row in range(len(keys)):
        stays[row] = not row or keys[row] != keys[row - 1]
    return kept(both, is_first)
