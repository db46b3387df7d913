"""A ping's log of who has answered it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..core.enums import Response
from .ping import Acknowledgement

if TYPE_CHECKING:
    from .responder import Responder

_ROOMY = 1024


class ResponseLog:
    def __init__(self) -> None:
        self._entries: dict[Responder, Acknowledgement] = {}
        self._latest: tuple[Responder, object] | None = None
        self._prune_at = _ROOMY

    def entries(self) -> list[Acknowledgement]:
        return list(self._entries.values())

    def note(self, responder: Responder, response: Response, time: float, pulse: object) -> None:
        """`pulse` is anything that tells this pulse from the ping's others."""
        first_time, count = time, 1
        if earlier := self._entries.get(responder):
            # The handlers of one responder give one answer to a pulse, and the firmer one stands.
            first_time, count = earlier.first_time, earlier.count
            count += self._latest != (responder, pulse)
            if response is Response.SOFT_ACKNOWLEDGE:
                response = earlier.response
            elif earlier.response is not Response.SOFT_ACKNOWLEDGE:
                response = max(response, earlier.response)
        self._latest = responder, pulse
        self._entries[responder] = Acknowledgement(
            responder._who, response, first_time, time, count
        )
        if len(self._entries) > self._prune_at:
            # An endless ping would otherwise remember everyone who ever came and went.
            self._entries = {each: entry for each, entry in self._entries.items() if each._id}
            self._prune_at = max(_ROOMY, 2 * len(self._entries))
