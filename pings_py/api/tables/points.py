"""Python's points as columns, which numpy itself is several times slower to make."""

from collections.abc import Mapping

from ...protocol.checks import Point
from ...protocol.columns import Floats, Ints
from ...protocol.typed import Int, float32s, int32s, new_int32s, new_points


def columns_of(points: Mapping[int, Point]) -> tuple[Ints, Floats]:
    """The indices, and the points that they have."""
    index_column, point_column = new_int32s(len(points)), new_points(len(points))
    indices, numbers = int32s(index_column), float32s(point_column)
    row: Int
    for row, (index, point) in enumerate(points.items()):
        indices[row] = index
        numbers[3 * row], numbers[3 * row + 1], numbers[3 * row + 2] = point
    return index_column, point_column
