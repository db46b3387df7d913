"""Which stretches of a ray count as crossings of walls, and what they let through."""

import numpy as np

from ...protocol.columns import Floats, Ints
from ...protocol.commands import RayHits, RayResults, WallSpans
from ...protocol.typed import (
    Bool,
    Flags,
    Float64s,
    Int,
    Int32s,
    Int64s,
    flags,
    float64s,
    int32s,
    int64s,
    native,
    new_flags,
    new_float64s,
    new_int64s,
)


@native
def transmissions_of(answer: RayHits | RayResults, asked: Int) -> Floats:
    """For each ray that was cast. A wall counts once for each time that it is crossed."""
    if isinstance(answer, RayResults):
        return np.clip(np.nan_to_num(answer.transmission[:asked]), 0, 1)
    products = new_float64s(min(answer.cast, asked))
    through = float64s(products)
    for ray in range(len(through)):
        through[ray] = 1.0
    spans = answer.spans
    if spans.size:
        crossings = _Spans(spans, len(through)).crossings()
        rows, rays, shares = int64s(crossings), int32s(spans.ray), float64s(spans.transmission)
        for at in range(len(rows)):
            through[rays[rows[at]]] *= shares[rows[at]]
    return products


def crossings_on(spans: WallSpans, ray: Int) -> WallSpans:
    """The first span of each crossing on one ray, the nearest first."""
    spans = spans.keep(spans.ray == ray)
    return spans.take(_Spans(spans, ray + 1).crossings())


@native
class _Spans:
    """The spans of the first `ray_count` rays."""

    _ray_count: Int
    _ray: Int32s
    _wall: Int64s
    _enters: Float64s
    _leaves: Float64s
    _is_own: Flags

    def __init__(self, spans: WallSpans, ray_count: Int) -> None:
        self._ray_count = ray_count
        self._ray = int32s(spans.ray)
        self._wall = int64s(spans.wall)
        self._enters = float64s(spans.enters)
        self._leaves = float64s(spans.leaves)
        self._is_own = flags(spans.is_own)

    @native
    def crossings(self) -> Ints:
        """In order, the first row of each run that touches or overlaps, but for an end's own."""
        ordered = self._in_order()
        rows = int64s(ordered)
        marks = new_flags(len(self._ray))
        is_in_a_run = flags(marks)
        for row in range(len(is_in_a_run)):
            is_in_a_run[row] = False
        count: Int = 0
        for at in range(len(rows)):
            if not is_in_a_run[rows[at]] and not self._mark_run(rows, at, is_in_a_run):
                rows[count] = rows[at]
                count += 1
        return ordered[:count]

    @native
    def _mark_run(self, rows: Int64s, start: Int, is_in_a_run: Flags) -> Bool:
        """Marks the spans of one wall that go on from `start`. Says if any is an end's own."""
        first = rows[start]
        end = self._leaves[first]
        is_own: Bool = self._is_own[first]
        for at in range(start + 1, len(rows)):
            row = rows[at]
            if self._ray[row] != self._ray[first] or self._enters[row] > end:
                break
            if self._wall[row] == self._wall[first]:
                is_in_a_run[row] = True
                end = max(end, self._leaves[row])
                is_own = is_own or self._is_own[row]
        return is_own

    @native
    def _in_order(self) -> Ints:
        """By ray, then by where they enter, then by wall."""
        ordered = self._by_ray()
        rows = int64s(ordered)
        for count in range(1, len(rows)):
            row, at = rows[count], count
            while at and self._is_nearer(row, rows[at - 1]):
                rows[at] = rows[at - 1]
                at -= 1
            rows[at] = row
        return ordered

    @native
    def _by_ray(self) -> Ints:
        """A counting sort."""
        places = new_int64s(self._ray_count + 1)
        free = int64s(places)
        for ray in range(len(free)):
            free[ray] = 0
        for row in range(len(self._ray)):
            if 0 <= self._ray[row] < self._ray_count:
                free[self._ray[row] + 1] += 1
        for ray in range(self._ray_count):
            free[ray + 1] += free[ray]
        ordered = new_int64s(free[self._ray_count])
        rows = int64s(ordered)
        for row in range(len(self._ray)):
            if 0 <= self._ray[row] < self._ray_count:
                rows[free[self._ray[row]]] = row
                free[self._ray[row]] += 1
        return ordered

    @native
    def _is_nearer(self, row: Int, other: Int) -> Bool:
        if self._ray[row] != self._ray[other]:
            return False
        if self._enters[row] != self._enters[other]:
            return self._enters[row] < self._enters[other]
        return self._wall[row] < self._wall[other]
