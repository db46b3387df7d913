"""A `Locate` is answered from the places sent ahead only if they cover it."""

import numpy as np
import pytest

from pings_py.bridge.places_ahead import answers_to
from pings_py.protocol.replies import Locate

SENT = [2, 3, 5, 8, 9]


def indices(values):
    return None if values is None else np.array(values, np.int32)


def points(values, scale):
    return None if values is None else np.outer(values, [scale, 0, 1]).astype(np.float32)


def answers(asked, turned=None, facings_sent=None):
    places = [indices(SENT), points(SENT, 10), indices(facings_sent), points(facings_sent, -1)]
    return answers_to(Locate(indices(asked), indices(turned)), places)


@pytest.mark.parametrize("asked", [SENT, SENT[::-1], [9], [8, 2, 9, 3]])
def test_just_what_is_asked_is_told_in_the_order_asked(asked):
    turn, move = answers(asked, asked[:2], SENT)
    assert (turn.index.tolist(), move.index.tolist()) == (asked[:2], asked)
    assert np.array_equal(turn.facing, points(asked[:2], -1))
    assert np.array_equal(move.position, points(asked, 10))
    assert len(answers(asked, None, SENT)) == 1


@pytest.mark.parametrize("asked", [[1], [2, 4], [9, 10], [*SENT, 0]])
def test_a_position_that_was_not_sent_is_left_to_the_game(asked):
    assert answers(asked) == []


@pytest.mark.parametrize("facings_sent", [None, [2, 5]])
def test_so_is_a_facing(facings_sent):
    assert answers(SENT, [3], facings_sent) == []
