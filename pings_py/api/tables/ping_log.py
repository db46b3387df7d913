"""A ping's log of who has answered it."""

from ...protocol.enums import Response
from ..ping import Acknowledgement
from .listeners import ResponderEntry

_ROOMY = 1024


class PingLog(dict[ResponderEntry, Acknowledgement]):
    def __init__(self) -> None:
        self._latest: tuple[ResponderEntry, object] | None = None
        self._prune_at = _ROOMY

    def note(
        self, responder: ResponderEntry, response: Response, time: float, pulse: object
    ) -> None:
        """`pulse` is anything that tells this pulse from the ping's others."""
        first_time, count = time, 1
        if earlier := self.get(responder):
            # The handlers of one responder give one answer to a pulse, and the firmer one stands.
            first_time, count = earlier.first_time, earlier.count
            count += self._latest != (responder, pulse)
            if response is Response.SOFT_ACKNOWLEDGE:
                response = earlier.response
            elif earlier.response is not Response.SOFT_ACKNOWLEDGE:
                response = max(response, earlier.response)
        self._latest = responder, pulse
        self[responder] = Acknowledgement(responder.owner, response, first_time, time, count)
        if len(self) > self._prune_at:
            # An endless ping would otherwise remember everyone who ever came and went.
            for gone in [each for each in self if not each.id]:
                del self[gone]
            self._prune_at = max(_ROOMY, 2 * len(self))
