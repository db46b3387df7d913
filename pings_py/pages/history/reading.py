"""Plays a recording once, for all that the page shows but its answers.

A load sets the game's clock, so the page has its own, `at`, which only goes forward.
"""

from collections import deque
from pathlib import Path

import numpy as np

from ...core.state.history import Event, Planned
from ...protocol.commands import Step
from ...protocol.replies import DeliveryTable
from ...recordings.player import Player
from ...recordings.recording import Progress
from ...recordings.timeline import Rows, Timeline
from ...recordings.timeline_builder import TimelineBuilder
from .awareness import Awareness
from .scenery import Scenery
from .tables import Table

MOST_ROWS = 100_000
_ROWS_A_BATCH = 10_000
_FRAMES_A_FORK = 600
# Between pulses, which are looked at too.
_SECONDS_A_LOOK = 0.1


class Reading:
    def __init__(self, path: Path, start: float, end: float, progress: Progress) -> None:
        self._player = player = Player(path)
        self.ahead = player.fork()
        """A player that has yet to reach the page's first pulse."""
        self.cut_at: float | None = None
        """The game time at which the page was full, if it was."""
        self.loads: list[tuple[float, float]] = []
        """When each was, on the page's clock, and the game time that it set."""
        self.tables_shown = range(0)
        """The numbers of the tables of deliveries that the page has."""
        self._start, self._end = start, end
        self._first: float | None = None
        self._time, self._offset, self._next_look = player.time, 0.0, 0.0
        self._is_over = False
        self._unfinished: deque[tuple[Event, float | None]] = deque()
        self._builder, self._rows = TimelineBuilder(), _Rows()
        self._scenery, self._awareness = Scenery(), Awareness()
        with player.guarded():
            self._builder.catch_up(player.engine.state)
            self._note(None, None, [])
            self._play(progress)
            self.timeline, ats = self._rows.finish(self._builder)
            self.tables: dict[str, Table] = {
                name: columns | {"at": ats[name]} if self.loads else columns
                for name, columns in self.timeline.as_plain().items()
                if name != "listeners"
            }
            last = self._time + self._offset
            self.tables |= self._scenery.tables() | self._awareness.tables(last)
        self.span = last if self._first is None else self._first, last
        self.notices = player.notices
        self.omissions = self._scenery.omissions

    def _play(self, progress: Progress) -> None:
        player, frames = self._player, 0
        player.watcher = self._note
        while not player.is_done and (self._unfinished or not self._is_over):
            # Only when its turn is over are a plan's responses known.
            count = sum(len(turn.events) for turn in player.advance())
            for _ in range(min(count, len(self._unfinished))):
                self._rows.note(self._builder, *self._unfinished.popleft())
            frames += 1
            if self._first is None and not (frames % _FRAMES_A_FORK or player.is_done):
                self.ahead = player.fork()
                self.ahead.watcher = None
            is_full = self._rows.size + self._builder.waiting_rows > MOST_ROWS
            if is_full and self._rows.has_begun and not (self._is_over or player.is_done):
                self._is_over, self.cut_at = True, self._time
            progress(player.reader.progress)
        if not self._is_over:
            self._builder.catch_up(player.engine.state)
        if self._first is not None and not player.engine.is_busy and not self._is_over:
            self._look()

    def _note(self, command: object, reply: object, events: list[Event]) -> None:
        player, time = self._player, self._player.time
        if self._is_over:
            return
        if time > self._end:
            self._is_over = True
            self._time = max(self._time, self._end) if isinstance(command, Step) else self._time
            return
        if self._first is None and time >= self._start:
            is_on_the_way = isinstance(command, Step)
            self._first = self._start if is_on_the_way else time
            self._time = time
        self._unfinished += [(x, None if self._first is None else self._offset) for x in events]
        if self._first is not None and time != self._time and not isinstance(command, Step):
            self._offset += self._time - time
            self.loads.append((round(time + self._offset, 4), round(time, 4)))
        self._time = time
        if self._first is None:
            return
        state, at = player.engine.state, time + self._offset
        plans = [event for event in events if isinstance(event, Planned)]
        self._scenery.note(state, at, command, reply, plans)
        self._awareness.note(state, at, reply, plans)
        if plans:
            first = self.tables_shown.start or plans[0].number
            self.tables_shown = range(first, plans[-1].number + 1)
        if command is None:
            self._awareness.look(state, at)
        elif plans or (isinstance(reply, DeliveryTable) and at >= self._next_look):
            self._look()

    def _look(self) -> None:
        state, at = self._player.engine.state, self._time + self._offset
        # The level that a game tells of with its first step was there from the start.
        since = at if self._next_look or self._first is None else self._first
        self._scenery.look(state, since, self._player.outlines)
        if at >= self._next_look or self._player.is_done:
            self._awareness.look(state, at)
            self._next_look = at + _SECONDS_A_LOOK - 1e-6


class _Rows:
    """The timeline's rows. Of those before the page's start, only live pings are kept."""

    def __init__(self) -> None:
        self.size = 0
        self._earlier = Timeline()
        self._parts: list[tuple[Rows, float]] = []
        self._offset: float | None = None

    @property
    def has_begun(self) -> bool:
        return self._offset is not None

    def note(self, builder: TimelineBuilder, event: Event, offset: float | None) -> None:
        """`offset` is from the game's clock to the page's, or None before the start."""
        if offset != self._offset or builder.waiting_rows > _ROWS_A_BATCH:
            self._take(builder)
            self._offset = offset
        builder.note(event)

    def finish(self, builder: TimelineBuilder) -> tuple[Timeline, Table]:
        """With each table's times on the page's clock."""
        self._take(builder)
        parts = [(rows, 0.0) for rows in self._earlier] + self._parts
        timeline = Timeline.of([rows for rows, _ in parts])
        return timeline, {
            name: np.concatenate([x.time + offset for x, offset in parts if type(x) is type(table)])
            for name, table in timeline.tables().items()
        }

    def _take(self, builder: TimelineBuilder) -> None:
        batch = builder.take(builder.waiting_rows)
        if self._offset is None:
            self._earlier = Timeline.of([*self._earlier, *batch]).what_lasts()
        else:
            self._parts += [(rows, self._offset) for rows in batch]
            self.size += sum(rows.size for rows in batch)
