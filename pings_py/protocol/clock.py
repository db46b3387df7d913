"""Time as a whole number of ticks, so that sums of steps never drift."""

from .columns import Floats, Ints
from .typed import float64s, int64s, new_int64s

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
    spans = new_int64s(len(seconds))
    given, ticks = float64s(seconds), int64s(spans)
    for row in range(len(given)):
        if given[row] > 0:
            ticks[row] = max(round(min(given[row] * TICKS_PER_SECOND, FOREVER)), 1)
        else:
            ticks[row] = 0
    return spans
