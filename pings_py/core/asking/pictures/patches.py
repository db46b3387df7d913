"""Makes triangles of convex outlines."""

import numpy as np

from ....protocol.columns import Floats, Ints
from ....protocol.replies import Patch


def patch_of(corners: Floats, counts: Ints, level: Floats, spare: Floats | float = 1.0) -> Patch:
    """Each outline has so many of the corners, in turn. `level` and `spare` are the corners'."""
    counts = counts.astype(np.int32)
    first = np.repeat(np.cumsum(counts, dtype=np.int32) - counts, counts)
    own = np.arange(len(first), dtype=np.int32)
    fans = np.column_stack([first, own - 1, own])[own > first + 1]
    shades = np.empty((len(corners), 2), np.float32)
    shades[:, 0], shades[:, 1] = level, spare
    return Patch(corners.astype(np.float32), shades.reshape(-1), fans.reshape(-1))


def corner_counts(ends: Ints) -> Ints:
    """From `Places.end`."""
    return np.diff(ends, prepend=np.int32(0))
