"""Finds each label of a picture a place where it covers no other label and no symbol."""

from collections.abc import Iterator
from typing import NamedTuple

_GAPS = (0.45, 0.7, 1.6, 3.0)
"""How far from its point a label may be, in lines of text."""
# The corners come first, since ways tend to run along the axes.
_SIDES = ((1, 1), (-1, 1), (1, -1), (-1, -1), (1, 0), (-1, 0), (0, 1), (0, -1))


class Box(NamedTuple):
    """In pixels."""

    x: float
    y: float
    half_width: float
    half_height: float

    def overlaps(self, other: "Box") -> bool:
        return (
            abs(self.x - other.x) < self.half_width + other.half_width
            and abs(self.y - other.y) < self.half_height + other.half_height
        )

    def holds(self, other: "Box") -> bool:
        return (
            abs(self.x - other.x) <= self.half_width - other.half_width
            and abs(self.y - other.y) <= self.half_height - other.half_height
        )


def find_room(label: Box, frame: Box, taken: list[Box]) -> Box | None:
    """The nearest free place for a label that is given at its point. None if all are taken."""
    for box in _round_about(label):
        if frame.holds(box) and not any(map(box.overlaps, taken)):
            return box
    return None


def _round_about(label: Box) -> Iterator[Box]:
    for lines in _GAPS:
        gap = lines * 2 * label.half_height
        for across, up in _SIDES:
            yield label._replace(
                x=label.x + across * (label.half_width + gap),
                y=label.y + up * (label.half_height + gap),
            )
