"""One mind over time, and the stages of all, for the editor's tab."""

from pathlib import Path
from typing import Any

from ..core.minds.wording import course_of, name_of_anchor, raised_by, word_point
from ..core.state.state import State
from ..formats.recordings.frames import RecordingError
from ..protocol.clock import TICKS_PER_SECOND, to_seconds
from ..protocol.ids import INDEX_MASK
from .player import Player

# A little under a tenth of a second, which six steps of a sixtieth may be by rounding.
_TICKS_A_SAMPLE = TICKS_PER_SECOND // 11
_MOST_TRACES = 8
_FRAMES_A_PAGE = 60


class MindWatch:
    """It looks only when told to, so the engine does nothing for it in between."""

    def __init__(self, mind_id: int) -> None:
        self._mind_id = mind_id
        self._looked_at: int | None = None
        self._count = 0
        self._minds: set[int] = set()
        self._minds_seen: tuple[object, int] = (None, 0)
        self._stages: dict[int, str] | None = None
        self._peaks: dict[int, int] = {}
        self._news = _no_news()

    def look(self, state: State, *, is_last: bool = False) -> None:
        since = None if self._looked_at is None else state.now - self._looked_at
        if since is not None and 0 <= since < (1 if is_last else _TICKS_A_SAMPLE):
            return
        self._looked_at = state.now
        self._note_minds(state)
        self._note_stages(state)
        if self._mind_id:
            # A load may have set the clock back, which the reader learns from a sample.
            self._sample(state, must_tell=since is None or since < 0)

    def take(self) -> dict[str, Any]:
        """What is new. `stages` and `settings` are there only if they may have changed."""
        news, self._news = self._news, _no_news()
        return news

    def _note_minds(self, state: State) -> None:
        table = state.scene.entities.minds
        if self._minds_seen == (table, table.version):
            return
        self._minds_seen = (table, table.version)
        present, names = set(state.beliefs.minds), table.read("name")
        self._news["came"] |= {
            mind: str(names[mind & INDEX_MASK]) for mind in sorted(present - self._minds)
        }
        self._news["gone"] += sorted(self._minds - present)
        self._minds = present
        if mind := state.beliefs.minds.get(self._mind_id):
            self._news["settings"] = {
                "stages": {stage.name: stage.at for stage in mind.stages[1:]},
                "is_2d": self._is_2d(state),
            }

    def _note_stages(self, state: State) -> None:
        staged = (trace for trace in state.beliefs.traces.values() if trace.stage.rank)
        highest = {
            trace.mind.id: trace.stage for trace in sorted(staged, key=lambda each: each.stage.rank)
        }
        for mind, stage in highest.items():
            if stage.rank > self._peaks.get(mind, 0):
                self._peaks[mind] = stage.rank
                self._news["peaks"][mind] = [stage.rank, stage.name]
        if (stages := {mind: stage.name for mind, stage in highest.items()}) != self._stages:
            self._stages = self._news["stages"] = stages

    def _sample(self, state: State, *, must_tell: bool) -> None:
        ids = state.beliefs.states(self._mind_id, state.now).id.tolist()
        count = len(ids) if self._mind_id in state.beliefs.minds else -1
        if ids or must_tell or count != self._count:
            traces = [self._describe(state, each) for each in ids[:_MOST_TRACES]]
            sample = {"time": to_seconds(state.now), "traces": traces, "count": count}
            self._news["samples"].append(sample)
        self._count = count

    def _describe(self, state: State, trace_id: int) -> dict[str, Any]:
        trace, entities, now = state.beliefs.traces[trace_id], state.scene.entities, state.now
        position = [trace.x, trace.y, trace.z]
        return {
            "id": trace_id,
            "source": name_of_anchor(entities, trace.source),
            "awareness": trace.awareness(now),
            "stage": trace.stage.name,
            "course": course_of(trace, now),
            "raised_by": raised_by(state.beliefs, trace_id, now),
            "told_by": name_of_anchor(entities, trace.told_by) if trace.told_by else "",
            "position": position,
            "place": word_point(position, self._is_2d(state)),
            "age": to_seconds(now - trace.sensed_at),
        }

    def _is_2d(self, state: State) -> bool:
        return bool(state.scene.entities.minds.read("is_2d")[self._mind_id & INDEX_MASK])


class MindReplay:
    """The same of a recording, as far as it went when it was opened: a game may add to it."""

    def __init__(self, path: Path, mind_id: int) -> None:
        self._player, self._watch = Player(path), MindWatch(mind_id)

    def page(self) -> dict[str, Any]:
        """All that is ahead of any damage comes out, with a `notice` of that."""
        player, notice = self._player, ""
        try:
            with player.guarded():
                for _ in range(_FRAMES_A_PAGE):
                    if self._has_more():
                        player.advance()
                    self._watch.look(player.engine.state, is_last=not self._has_more())
        except (RecordingError, OSError) as error:
            notice = str(error)
        reached = {"time": player.time, "progress": player.reader.progress, "notice": notice}
        return self._watch.take() | reached | {"more": self._has_more() and not notice}

    def _has_more(self) -> bool:
        return not self._player.is_done and self._player.reader.progress < 1


def _no_news() -> dict[str, Any]:
    return {"came": {}, "gone": [], "peaks": {}, "samples": []}
