"""Spans become ticks as a single time does, but never vanish or overflow."""

import math

import numpy as np

from pings_py.protocol.clock import FOREVER, MAX_SECONDS, TICKS_PER_SECOND, spans_to_ticks


def test_a_span_is_rounded_as_python_rounds():
    seconds = [*(np.arange(4, 400) / 4 / TICKS_PER_SECOND).tolist(), 1 / 60, 0.1, MAX_SECONDS]
    expected = [round(each * TICKS_PER_SECOND) for each in seconds]
    assert spans_to_ticks(np.array(seconds)).tolist() == expected


def test_only_a_span_that_is_not_above_zero_has_no_ticks():
    seconds = np.array([0, -1, -math.inf, math.nan, 1e-30, 1e300, math.inf])
    assert spans_to_ticks(seconds).tolist() == [0, 0, 0, 0, 1, FOREVER, FOREVER]
