"""The news of a live engine, in bounded batches."""

from typing import Any

from ..core.state.history import History
from ..core.state.state import State
from ..protocol.clock import to_seconds
from .timeline_builder import TimelineBuilder, events_since


class Feed:
    """Rows are made only as they are asked for, so a slow reader costs the game no memory."""

    def __init__(self) -> None:
        self._builder = TimelineBuilder()
        self._history: History | None = None
        self._events_seen = 0
        self._has_gap = True
        # How far the news has got, which for a slow reader is behind the game.
        self._time = 0

    def news(self, state: State, limit: int) -> dict[str, Any]:
        history, builder = state.history, self._builder
        if history is not self._history:
            self._history, self._events_seen, self._has_gap = history, 0, True
        events, count = events_since(history, self._events_seen)
        lost = count - self._events_seen - len(events)
        self._events_seen += lost
        self._has_gap |= lost > 0
        for event in events:
            if builder.waiting_rows >= limit:
                break
            builder.note(event)
            self._events_seen += 1
            self._time = event.time
        unseen = count - self._events_seen
        if history and not unseen and builder.waiting_rows < limit:
            self._add_the_present(state)
        if not unseen:
            self._time = state.now
        return {
            **builder.take(limit).as_plain(),
            "time": to_seconds(self._time),
            "more": bool(unseen or builder.waiting_rows),
            "lost": lost,
            "history": history is not None,
        }

    def _add_the_present(self, state: State) -> None:
        if self._has_gap:
            self._builder.catch_up(state)
            self._has_gap = False
        self._builder.note_listeners(to_seconds(state.now), state.scene.entities)
