"""Which of many points are joined."""

import numpy as np

from .....protocol.columns import Ints


def islands(count: int, pairs: Ints) -> Ints:
    """For each point, the lowest one that a chain of the (n, 2) pairs joins it to."""
    lowest = np.arange(count, dtype=np.int64)
    one, other = pairs[:, 0], pairs[:, 1]
    while len(one):
        lowest[np.maximum(one, other)] = np.minimum(one, other)
        while ((lower := lowest[lowest]) != lowest).any():
            lowest = lower
        one, other = lowest[one], lowest[other]
        are_apart = one != other
        one, other = one[are_apart], other[are_apart]
    return lowest
