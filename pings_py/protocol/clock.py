"""Time as a whole number of ticks, so that sums of steps never drift."""

import numpy as np

from .columns import Floats, Ints

# Divides evenly by 24, 25, 30, 48, 50, 60, 90, 100, 120, 144 and 240.
TICKS_PER_SECOND = 705_600_000
# About 31 years. A start, a delay and a duration of this size still fit in 63 bits.
MAX_SECONDS = 1e9
MAX_TIME = 4 * int(MAX_SECONDS) * TICKS_PER_SECOND
FOREVER = 1 << 62


def to_ticks(seconds: float) -> int:
    return round(seconds * TICKS_PER_SECOND)


def to_seconds(ticks: int) -> float:
    return ticks / TICKS_PER_SECOND


def spans_to_ticks(seconds: Floats) -> Ints:
    """Infinity becomes FOREVER, and a span above zero is at least one tick."""
    ticks = np.minimum(np.rint(seconds * TICKS_PER_SECOND), FOREVER).astype(np.int64)
    spans: Ints = np.maximum(ticks, seconds > 0)
    return spans
