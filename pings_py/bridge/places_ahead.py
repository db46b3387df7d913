"""The places that a game sends along with a step, so that a `Locate` needs no exchange."""

from typing import Any

from ..protocol.columns import Ints, rows_from
from ..protocol.commands import MoveAnchors, TurnAnchors
from ..protocol.replies import Locate
from ..protocol.typed import Int, Int32s, int32s, int64s, native, new_int64s, take_rows


def answers_to(question: Locate, places: list[Any]) -> list[object]:
    """The commands that the game would answer with, or none if it hasn't sent all that is asked.

    `places` is sorted indices and their positions, then the same for facings.
    """
    index, position, facing_index, facing = places
    answers = []
    if question.facing_index is not None:
        if facing is not None:
            facing = _chosen(facing, facing_index, question.facing_index)
        if facing is None:
            return []
        answers.append(rows_from(TurnAnchors, {"index": question.facing_index, "facing": facing}))
    position = _chosen(position, index, question.index)
    if position is None:
        return []
    answers.append(rows_from(MoveAnchors, {"index": question.index, "position": position}))
    return answers


@native
def _chosen(points: Any, sent_index: Ints, asked_index: Ints) -> Any:
    sent, asked = int32s(sent_index), int32s(asked_index)
    chosen = new_int64s(len(asked))
    rows = int64s(chosen)
    row: Int = 0
    for at in range(len(asked)):
        # They are mostly asked for in order.
        if row == len(sent) or sent[row] != asked[at]:
            row = _first_from(sent, asked[at])
        if row == len(sent) or sent[row] != asked[at]:
            return None
        rows[at] = row
        row += 1
    return take_rows(points, chosen)


@native
def _first_from(ascending: Int32s, least: Int) -> Int:
    low: Int = 0
    high: Int = len(ascending)
    while low < high:
        middle = (low + high) // 2
        if ascending[middle] < least:
            low = middle + 1
        else:
            high = middle
    return low
