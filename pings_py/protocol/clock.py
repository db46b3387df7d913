"""Time as a whole number of ticks, so that sums of steps never drift."""

from .columns import Floats, Ints
from .typed import Int, float64s, floor, int64s, native, new_int64s

# Divides evenly by 24, 25, 30, 48, 50, 60, 90, 100, 120, 144 and 240.
TICKS_PER_SECOND = 705_600_000
# About 31 years. A start, a delay and a duration of this size still fit in 63 bits.
MAX_SECONDS = 1e9
MAX_TIME = 4 * int(MAX_SECONDS) * TICKS_PER_SECOND
FOREVER = 1 << 62
_TICKS_PER_SECOND: float = TICKS_PER_SECOND
_FOREVER: float = FOREVER


def to_ticks(seconds: float) -> int:
    return round(seconds * TICKS_PER_SECOND)


def to_seconds(ticks: int) -> float:
    return ticks / TICKS_PER_SECOND


def spans_to_ticks(seconds: Floats) -> Ints:
    """Infinity becomes FOREVER, and a span above zero is at least one tick."""
    spans = new_int64s(len(seconds))
    given, ticks = float64s(seconds), int64s(spans)
    for row in range(len(given)):
        exact = min(given[row] * _TICKS_PER_SECOND, _FOREVER)
        ticks[row] = max(_round(exact), 1) if given[row] > 0 else 0
    return spans


@native
def _round(number: float) -> Int:
    """As `round`, which is a call into Python: a half goes to the even side."""
    whole: Int = floor(number)
    rest = number - whole
    return whole + 1 if rest > 0.5 or (rest == 0.5 and whole & 1) else whole
