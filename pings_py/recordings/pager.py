"""An open recording: read a batch of rows at a time, and explained from checkpoints."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from ..formats.recordings.frames import RecordingError
from ..protocol.ids import NO_ID
from ..protocol.replies import Explanation
from .explainer import Explainer
from .player import Checkpoint, Player
from .timeline import Timeline
from .timeline_builder import TimelineBuilder

_FRAMES_A_PAGE = 120
_MOST_MARKS = 64


class _Mark(NamedTuple):
    checkpoint: Checkpoint
    newest_ping: int

    def precedes(self, ping: int, table: int | None) -> bool:
        """Whether the ping's end, and the table if one is given, are still to come."""
        snapshot = self.checkpoint.snapshot
        if table is not None and table <= snapshot.table_count:
            return False
        return ping > self.newest_ping or ping in snapshot.tables.pings.id


class Pager:
    def __init__(self, path: Path, *, follows_moves: bool = False) -> None:
        self.player = player = Player(path)
        self._path = path
        self._builder = TimelineBuilder(follows_moves=follows_moves)
        with player.guarded():
            self._builder.catch_up(player.engine.state)
            self._marks = [_Mark(player.checkpoint(), NO_ID)]
        self._failure: RecordingError | OSError | None = None
        self._frames = 0
        self._frames_a_mark = _FRAMES_A_PAGE

    @property
    def has_more(self) -> bool:
        return bool(self._failure or self._builder.waiting_rows or not self.player.is_done)

    def page(self, limit: int) -> Timeline:
        """The next rows, of a bounded number of frames. Those ahead of any damage all come out."""
        if not self._failure:
            try:
                with self.player.guarded():
                    self._play(limit)
            except (RecordingError, OSError) as error:
                self._failure = error
        if self._failure and not self._builder.waiting_rows:
            raise self._failure
        return self._builder.take(limit)

    def explain(self, ping: int, listener: int, table: int | None) -> Explanation:
        first = max(
            index
            for index, mark in enumerate(self._marks)
            if not index or mark.precedes(ping, table)
        )
        stride = 1
        while True:
            explainer, mark = Explainer(ping, table), self._marks[first]
            with Player(self._path, mark.checkpoint) as player, player.guarded():
                while not (explainer.is_settled or player.is_done):
                    for turn in player.advance():
                        explainer.see(turn)
                if explanation := explainer.of_a_pulse(listener):
                    return explanation
                if not first or ping > mark.newest_ping:
                    return explainer.answer(player, listener)
            # Further back each time, for a ping that pulses seldom.
            first, stride = max(first - stride, 0), 2 * stride

    def close(self) -> None:
        self.player.reader.close()

    def _play(self, limit: int) -> None:
        player, builder = self.player, self._builder
        for _ in range(_FRAMES_A_PAGE):
            if player.is_done or builder.waiting_rows >= limit:
                return
            for turn in player.advance():
                for event in turn.events:
                    builder.note(event)
            self._after_frame()

    def _after_frame(self) -> None:
        self._frames += 1
        if self.player.is_done:
            self._builder.catch_up(self.player.engine.state)
            self.close()
        elif self._frames % self._frames_a_mark == 0:
            self._mark()

    def _mark(self) -> None:
        self._marks.append(_Mark(self.player.checkpoint(), self.player.newest_ping))
        if len(self._marks) > _MOST_MARKS:
            self._marks = self._marks[::2]
            self._frames_a_mark *= 2
