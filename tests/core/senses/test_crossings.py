"""Spans become crossings as a walk along each wall counts them."""

import math
import random

import pytest

from pings_py.core.senses.crossings import crossings_on, transmissions_of
from pings_py.protocol.commands import RayHits, WallSpans

RAYS = 4


def random_span(dice):
    wall, enters = dice.randrange(3), dice.randrange(12)
    return {
        "ray": dice.randrange(RAYS + 1),
        "wall": wall,
        "enters": enters,
        "leaves": enters + dice.randrange(3),
        "transmission": (0.3, 0.7, 0.9)[wall],
        "is_own": dice.random() < 0.1,
    }


def walk(spans, ray):
    """Where each crossing starts, its wall and its transmission."""
    crossings = []
    for wall in range(3):
        runs = []
        pieces = [span for span in spans if (span["ray"], span["wall"]) == (ray, wall)]
        for piece in sorted(pieces, key=lambda span: span["enters"]):
            if not runs or piece["enters"] > max(span["leaves"] for span in runs[-1]):
                runs.append([])
            runs[-1].append(piece)
        counted = [run[0] for run in runs if not any(span["is_own"] for span in run)]
        crossings += [(first["enters"], wall, first["transmission"]) for first in counted]
    return sorted(crossings)


@pytest.mark.parametrize("seed", range(40))
def test_spans_in_any_order_count_once_a_run_unless_it_is_an_ends_own(seed):
    dice = random.Random(seed)
    rows = [random_span(dice) for _ in range(seed)]
    spans = WallSpans.from_rows(rows)
    expected = [walk(rows, ray) for ray in range(RAYS)]
    shares = [math.prod(share for *_, share in crossings) for crossings in expected]
    assert transmissions_of(RayHits(RAYS + 1, spans), RAYS).tolist() == shares
    for ray, crossings in enumerate(expected):
        found = crossings_on(spans, ray)
        assert list(zip(found.enters, found.wall, found.transmission, strict=True)) == crossings


def test_a_pair_with_no_ray_has_crossed_nothing():
    assert crossings_on(WallSpans(ray=[0], enters=[1.0], leaves=[1.0]), -1).size == 0
