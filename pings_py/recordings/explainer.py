"""Explains a recorded pulse, by playing up to it and asking the core."""

from __future__ import annotations

from collections import deque
from typing import cast

from ..core.asking.explain import explain_planned
from ..core.state.history import Ended, Planned
from ..protocol.commands import AskExplanation
from ..protocol.replies import Explanation
from .player import Player, Turn

# A pulse whose rays wait on a budget is spread over several tables.
_MOST_PLANS = 256


class Explainer:
    """Sees a recording's turns go by, and keeps the latest plans of one ping."""

    def __init__(self, ping: int, table: int | None = None) -> None:
        self.is_settled = False
        """Whether no later turn can change the answer."""
        self._ping, self._table = ping, table
        self._plans: deque[tuple[Planned, int]] = deque(maxlen=_MOST_PLANS)

    def see(self, turn: Turn) -> None:
        for event in turn.events:
            if isinstance(event, Ended):
                self.is_settled |= self._ping in event.ids
            elif isinstance(event, Planned):
                if self._table is None or event.number <= self._table:
                    for index in (event.pulses.id == self._ping).nonzero()[0].tolist():
                        self._plans.append((event, index))
                        self.is_settled |= event.is_sent
                self.is_settled |= self._table is not None and event.number >= self._table

    def of_a_pulse(self, listener: int) -> Explanation | None:
        for planned, index in reversed(self._plans):
            if explanation := explain_planned(planned, index, listener):
                return explanation
        return None

    def answer(self, player: Player, listener: int) -> Explanation:
        """With no pulse to go by, the engine says whether the ping waits or how it ended."""
        question = AskExplanation(self._ping, listener, self._table)
        return self.of_a_pulse(listener) or cast("Explanation", player.engine.handle(question))
