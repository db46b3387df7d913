"""The changes of stage in a recording, and how those of a replay differ from them."""

from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from ..core.tables.entities import Entities
from ..protocol.clock import to_seconds
from ..protocol.mind_replies import TraceChanges
from ..protocol.replies import DeliveryTable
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


def word_differences(recorded: list[StageChange], replayed: list[StageChange]) -> str:
    """Empty if there are none."""
    then, now = _times_of(recorded), _times_of(replayed)
    differing = [key for key in then | now if then.get(key) != now.get(key)]
    differing.sort(key=lambda key: min(each[key] for each in (then, now) if key in each))
    parts = []
    for key in differing[:_MOST_TOLD]:
        mind, source, before, after, _ = key
        old, new = (f"at {each[key]:.3f} s" if key in each else "never" for each in (then, now))
        change = f"{before or 'calm'} to {after or 'calm'}{f' about {source}' if source else ''}"
        parts.append(f"{mind} goes from {change}: {new}, recorded {old}.")
    if len(differing) > _MOST_TOLD:
        parts.append(f"And {len(differing) - _MOST_TOLD:,} more.")
    return f"Changes of stage differ. {' '.join(parts)}" if parts else ""


def _times_of(changes: list[StageChange]) -> dict[tuple[str, str, str, str, int], float]:
    """By what changed, and how often it had before."""
    times = {}
    counts: Counter[tuple[str, str, str, str]] = Counter()
    for each in changes:
        what = each.mind, each.source, each.before, each.after
        times[*what, counts[what]] = each.time
        counts[what] += 1
    return times
