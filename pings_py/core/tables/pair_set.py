"""Sets of (ping, other) pairs, such as the responders that have acknowledged each ping.

A pair's key is its ping's index above the other's serial number. The index is enough, because a
ping's pairs are dropped when it ends.
"""

from collections.abc import Iterable

import numpy as np

from ...protocol.columns import NO_INTS, Bools, Ints, as_int64s, kept
from ...protocol.ids import INDEX_BITS, INDEX_MASK, SERIAL_BITS
from ...protocol.typed import Bool, Int, Int64s, flags, int64s, native, new_flags, new_int64s

_INDEX_BITS: Int = INDEX_BITS
_INDEX_MASK: Int = INDEX_MASK
_SERIAL_BITS: Int = SERIAL_BITS
_SERIAL_MASK: Int = (1 << SERIAL_BITS) - 1
_PINGS_A_PAGE: Int = 32


@native
class PairSet:
    """Changes make a new set, so history can keep an old one. The two share most of their pages."""

    _pages: dict[int, Ints]
    """By number, the sorted keys of some neighbouring pings. None is empty."""

    def __init__(self) -> None:
        self._pages = {}

    def __bool__(self) -> Bool:
        return len(self._pages) > 0

    @property
    def keys(self) -> Ints:
        """All of them, sorted."""
        return np.concatenate([NO_INTS, *(page for _, page in sorted(self._pages.items()))])

    def nbytes_apart_from(self, other: "PairSet") -> int:
        size: Int = 0
        for number, page in self._pages.items():
            if page is not other._pages.get(number):
                size += page.nbytes
        return size

    def contains(self, pings: Ints, others: Ints) -> Bools:
        """It is quickest if each ping's pairs come together."""
        pings, others, found = as_int64s(pings), as_int64s(others), new_flags(len(pings))
        ping_of, other_of, is_found = int64s(pings), int64s(others), flags(found)
        row: Int = 0
        while row < len(ping_of):
            ping = ping_of[row]
            first_key = _key(ping, 0)
            page = self._pages.get(_page_of(first_key), NO_INTS)
            keys = int64s(page)
            start = _count_up_to(keys, 0, len(keys), first_key - 1)
            end = _count_up_to(keys, start, len(keys), first_key | _SERIAL_MASK)
            while row < len(ping_of) and ping_of[row] == ping:
                is_found[row] = _is_among(keys, start, end, _key(ping, other_of[row]))
                row += 1
        return found

    def serials_with(self, ping: int) -> Ints:
        first_key = _key(ping, 0)
        page = self._pages.get(_page_of(first_key), NO_INTS)
        serials: Ints = page[page >> SERIAL_BITS == ping & INDEX_MASK] - first_key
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
                pages[number] = _union(pages.get(number, NO_INTS), added[start:end])
                start = end
        return _set_of(pages)

    def without_pings(self, indices: Ints) -> "PairSet":
        if not self:
            return self
        indices, numbers = np.sort(as_int64s(indices)), set()
        gone = int64s(indices)
        for row in range(len(gone)):
            numbers.add(gone[row] // _PINGS_A_PAGE)
        return self._without(numbers & self._pages.keys(), indices, _SERIAL_BITS, _INDEX_MASK)

    def without_others(self, ids: Ints) -> "PairSet":
        if not self:
            return self
        return self._without(self._pages, np.sort(as_int64s(ids) >> INDEX_BITS), 0, _SERIAL_MASK)

    @native
    def _without(self, numbers: Iterable[int], parts: Ints, shift: Int, mask: Int) -> "PairSet":
        """Drop the keys, on these pages, of which `key >> shift & mask` is in the sorted parts."""
        pages, gone = self._pages.copy(), int64s(parts)
        for number in numbers:
            page = pages.pop(number)
            stays = new_flags(len(page))
            keys, is_kept = int64s(page), flags(stays)
            for row in range(len(keys)):
                is_kept[row] = not _is_among(gone, 0, len(gone), keys[row] >> shift & mask)
            if len(rest := kept(page, stays)):
                pages[number] = rest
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
    return (key >> _SERIAL_BITS) // _PINGS_A_PAGE


@native
def _count_up_to(keys: Int64s, start: Int, end: Int, key: Int) -> Int:
    """Where, from `start` to `end`, the sorted keys exceed this one."""
    size = end - start
    while size > 0:
        half = (size + 1) >> 1
        start += half * (keys[start + half - 1] <= key)  # A branch would be guessed wrong.
        size -= half
    return start


@native
def _is_among(keys: Int64s, start: Int, end: Int, key: Int) -> Bool:
    after = _count_up_to(keys, start, end, key)
    return after > start and keys[after - 1] == key


@native
def _union(first: Ints, second: Ints) -> Ints:
    """Of two sorted arrays."""
    union = new_int64s(len(first) + len(second))
    left, right, keys = int64s(first), int64s(second), int64s(union)
    in_left: Int = 0
    in_right: Int = 0
    count: Int = 0
    while in_left < len(left) or in_right < len(right):
        if in_right == len(right) or (in_left < len(left) and left[in_left] < right[in_right]):
            key = left[in_left]
            in_left += 1
        else:
            key = right[in_right]
            in_right += 1
        if count == 0 or keys[count - 1] != key:
            keys[count] = key
            count += 1
    return union[:count]
