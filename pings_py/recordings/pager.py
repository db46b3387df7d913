"""An open recording: read a batch of rows at a time, and explained from checkpoints."""

from collections import deque
from pathlib import Path
from typing import cast

from ..core.asking.explain import explain_planned
from ..core.state.history import Ended, Planned
from ..formats.recordings.frames import RecordingError
from ..protocol.commands import AskExplanation
from ..protocol.replies import Explanation
from .player import Player
from .timeline import Timeline
from .timeline_builder import TimelineBuilder

_FRAMES_A_PAGE = 120
_MOST_CHECKPOINTS = 64
# A pulse whose rays wait on a budget is spread over several tables.
_MOST_PLANS = 256


class Pager:
    def __init__(self, path: Path, *, follows_moves: bool = False) -> None:
        self.player = player = Player(path)
        self._builder = TimelineBuilder(follows_moves=follows_moves)
        with player.guarded():
            self._builder.catch_up(player.engine.state)
        self._checkpoints = [player.fork()]
        self._failure: RecordingError | OSError | None = None
        self._frames = 0
        self._frames_a_checkpoint = _FRAMES_A_PAGE

    @property
    def has_more(self) -> bool:
        return bool(self._failure or self._builder.waiting_rows or not self.player.is_done)

    def page(self, limit: int) -> Timeline:
        """The next rows, of a bounded number of frames. Those ahead of any damage all come out."""
        try:
            with self.player.guarded():
                for _ in range(_FRAMES_A_PAGE):
                    if self._failure or self.player.is_done or self._builder.waiting_rows >= limit:
                        break
                    self._play_frame()
        except (RecordingError, OSError) as error:
            self._failure = error
        if self._failure and not self._builder.waiting_rows:
            raise self._failure
        return self._builder.take(limit)

    def explain(self, ping: int, listener: int, table: int | None) -> Explanation:
        early = [at for at, each in enumerate(self._checkpoints) if _precedes(each, ping, table)]
        first, stride = max(early, default=0), 1
        while True:
            checkpoint = self._checkpoints[first]
            player = checkpoint.fork()
            with player.guarded():
                for planned, index in reversed(_play_through(player, ping, table)):
                    if explanation := explain_planned(planned, index, listener):
                        return explanation
                if not first or ping > checkpoint.newest_ping:
                    # With no pulse to go by, the engine says whether it waits or how it ended.
                    question = AskExplanation(ping, listener, table)
                    return cast("Explanation", player.engine.handle(question))
            # Further back each time, for a ping that pulses seldom.
            first, stride = max(first - stride, 0), 2 * stride

    def _play_frame(self) -> None:
        for turn in self.player.advance():
            for event in turn.events:
                self._builder.note(event)
        self._frames += 1
        if self.player.is_done:
            self._builder.catch_up(self.player.engine.state)
        elif self._frames % self._frames_a_checkpoint == 0:
            self._checkpoints.append(self.player.fork())
            if len(self._checkpoints) > _MOST_CHECKPOINTS:
                self._checkpoints = self._checkpoints[::2]
                self._frames_a_checkpoint *= 2


def _precedes(player: Player, ping: int, table: int | None) -> bool:
    """Whether the ping's end, and the table if one is given, are still to come."""
    state = player.engine.state
    is_unended = ping > player.newest_ping or ping in state.pings.id
    return is_unended and (table is None or table > state.table_count)


def _play_through(player: Player, ping: int, table: int | None) -> deque[tuple[Planned, int]]:
    """Up to the ping's end or the table. Returns its latest plans, each with its pulse's index."""
    plans: deque[tuple[Planned, int]] = deque(maxlen=_MOST_PLANS)
    is_over = False
    while not (is_over or player.is_done):
        for event in (event for turn in player.advance() for event in turn.events):
            if isinstance(event, Ended):
                is_over |= ping in event.ids
            elif isinstance(event, Planned):
                if table is None or event.number <= table:
                    for index in (event.pulses.id == ping).nonzero()[0].tolist():
                        plans.append((event, index))
                        is_over |= event.is_sent
                is_over |= table is not None and event.number >= table
    return plans
