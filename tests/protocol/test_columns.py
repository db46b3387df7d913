"""Typed loops can rely on a column's layout, however its values were given."""

import sys

import numpy as np
import pytest

from pings_py.protocol.commands import Emit, MoveAnchors


@pytest.mark.parametrize("make", [MoveAnchors, lambda **arrays: MoveAnchors.of(2, arrays)])
def test_a_column_is_contiguous_and_of_its_declared_dtype(make):
    points = np.arange(6, dtype=np.float32).reshape(3, 2).T
    rows = make(index=np.arange(4)[::2], position=points)
    assert (rows.index.dtype, rows.index.tolist()) == (np.int32, [0, 2])
    assert rows.position.flags.c_contiguous
    assert rows.position.tolist() == [[0, 2, 4], [1, 3, 5]]


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"colour": [1]}, "no column 'colour'"),
        ({"id": [1], "type": []}, "differ in length"),
        ({"position": np.zeros((1, 2), np.float32)}, "can't have the shape"),
        ({"id": np.array(5)}, "can't have the shape"),
    ],
)
def test_wrong_columns_are_refused(given, words):
    with pytest.raises(ValueError, match=words):
        Emit(**given)


def test_taking_rows_keeps_their_objects_for_as_long_as_the_rows():
    team = object()
    rows = Emit(id=[1, 2], team=["red", team], position=[(1, 2, 3), (4, 5, 6)])
    references = sys.getrefcount(team)
    taken = rows.take(np.array([1, 1, 0], np.int32))
    assert taken.team.tolist() == [team, team, "red"]
    assert taken.position[:, 0].tolist() == [4, 4, 1]
    assert sys.getrefcount(team) == references + 2
    del taken
    assert sys.getrefcount(team) == references


@pytest.mark.parametrize("index", [2, -3])
def test_a_row_that_is_not_there_cannot_be_taken(index):
    with pytest.raises(IndexError):
        Emit(id=[1, 2]).take(np.array([index]))
