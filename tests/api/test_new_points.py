"""Positions wait in a column until the core is told."""

from pings_py.api.tables.new_points import NewPoints
from pings_py.protocol.ids import INDEX_BITS
from tests.core.support import Noise, at


def taken(points):
    index, values = points.take()
    return dict(zip(index.tolist(), map(tuple, values.tolist()), strict=True))


def test_each_anchors_latest_point_is_taken_once():
    points = NewPoints()
    for index, x in [(2, 1), (700, 2), (2, 3), (5, 4)]:
        points[9 << INDEX_BITS | index] = at(x)
    points.discard(9 << INDEX_BITS | 5)
    points.discard(9 << INDEX_BITS | 9000)
    assert taken(points) == {2: at(3), 700: at(2)}
    assert (points.has_any, taken(points)) == (False, {})


def test_a_removed_listeners_last_move_is_not_that_of_the_next_in_its_place(yard):
    gone = yard.guard("gone", 50)
    yard.run()
    gone.position = at(60)
    gone.remove()
    yard.run()
    yard.guard("new", 1)
    yard.emit(Noise())
    assert yard.run() == ["new"]
