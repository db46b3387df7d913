"""What the walls on a ray let through: each counts once for each time that it is crossed."""

from __future__ import annotations

import numpy as np

from ...protocol.columns import Floats
from ...protocol.commands import RayHits, RayResults, WallSpans


def transmissions_of(answer: RayHits | RayResults, asked: int) -> tuple[Floats, WallSpans]:
    """For each ray that was cast; and the crossings that the host has told of, in order."""
    if isinstance(answer, RayResults):
        return np.clip(np.nan_to_num(answer.transmission[:asked]), 0, 1), WallSpans()
    through = np.ones(min(answer.cast, asked))
    crossings = _crossings(answer.spans.keep(answer.spans.ray < len(through)))
    np.multiply.at(through, crossings.ray, crossings.transmission)
    return through, crossings


def _crossings(spans: WallSpans) -> WallSpans:
    """The first span of each run that touches or overlaps, unless the run is an end's own."""
    order = np.lexsort((spans.enters, spans.wall, spans.ray))
    columns = (spans.ray, spans.wall, spans.enters, spans.leaves, spans.is_own)
    firsts: list[int] = []
    own: set[int] = set()
    run, end = None, 0.0
    for row, ray, wall, enters, leaves, is_own in zip(
        order.tolist(), *(column[order].tolist() for column in columns), strict=True
    ):
        if run != (ray, wall) or enters > end:
            run, end = (ray, wall), leaves
            firsts.append(row)
        end = max(end, leaves)
        if is_own:
            own.add(firsts[-1])
    counted = spans.take(np.array([row for row in firsts if row not in own], np.int64))
    return counted.take(np.lexsort((counted.enters, counted.ray)))
