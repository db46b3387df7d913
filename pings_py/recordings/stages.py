"""The changes of stage in a recording, and how those of a replay differ from them."""

from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from ..core.tables.entities import Entities
from ..protocol.clock import to_seconds
from ..protocol.mind_replies import TraceChanges
from ..protocol.replies import DeliveryTable
from .differences import StageDifference
from .player import Player
from .timeline_builder import names_of

_MOST_TOLD = 5


class StageChange(NamedTuple):
    """By name. A stage or a name that there is none of is empty."""

    time: float
    mind: str
    source: str
    before: str
    after: str
    told_by: str


def stage_changes(
    path: Path, start: float, end: float, progress: Callable[[float], None]
) -> list[StageChange]:
    player = Player(path)
    found: list[StageChange] = []
    while not player.is_done:
        with player.guarded():
            for turn in player.advance():
                for _, reply in turn.exchanges:
                    found += changes_in(reply, player.engine.state.scene.entities)
        progress(player.reader.progress)
    return [each for each in found if start <= each.time <= end]


def changes_in(reply: object, entities: Entities) -> Iterator[StageChange]:
    rows = reply.trace_changes if isinstance(reply, DeliveryTable) else reply
    if not isinstance(rows, TraceChanges):
        return iter(())
    rows = rows.keep(rows.read("before") != rows.read("after"))
    return map(
        StageChange,
        map(to_seconds, rows.read("time").tolist()),
        names_of(entities.minds, rows.read("mind")),
        names_of(entities.anchors, rows.read("source")),
        map(str, rows.read("before")),
        map(str, rows.read("after")),
        names_of(entities.anchors, rows.read("told_by")),
    )


def differences(recorded: list[StageChange], replayed: list[StageChange]) -> list[StageDifference]:
    then, now = _times_of(recorded), _times_of(replayed)
    differing = [key for key in then | now if then.get(key) != now.get(key)]
    differing.sort(key=lambda key: min(each[key] for each in (then, now) if key in each))
    return [StageDifference(*key[:4], then.get(key), now.get(key)) for key in differing]


def word_differences(found: list[StageDifference], replayed: list[StageChange]) -> Iterator[str]:
    parts = []
    for each in found[:_MOST_TOLD]:
        about = f" about {each.source}" if each.source else ""
        change = f"{each.before or 'calm'} to {each.after or 'calm'}{about}"
        new, old = _when(each.replayed), _when(each.recorded)
        parts.append(f"{each.mind} goes from {change}: {new}, recorded {old}.")
    if len(found) > _MOST_TOLD:
        parts.append(f"And {len(found) - _MOST_TOLD:,} more.")
    if parts:
        yield f"Changes of stage differ. {' '.join(parts)}"
    if tellers := sorted({each.told_by for each in replayed} & {each.mind for each in found}):
        yield f"The reports of {', '.join(tellers)} are still made as they were recorded."


def _when(time: float | None) -> str:
    return "never" if time is None else f"at {time:.3f} s"


def _times_of(changes: list[StageChange]) -> dict[tuple[str, str, str, str, int], float]:
    """By what changed, and how often it had before."""
    times = {}
    counts: Counter[tuple[str, str, str, str]] = Counter()
    for each in changes:
        what = each.mind, each.source, each.before, each.after
        times[*what, counts[what]] = each.time
        counts[what] += 1
    return times
