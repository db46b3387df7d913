"""One emission of a ping. An ended ping that is emitted again gets a new one."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Protocol

from ..protocol.clock import to_seconds, to_ticks
from ..protocol.ids import NO_ID
from .anchor import Anchor
from .ping import RESHAPING, Acknowledgement, Ping
from .response_log import ResponseLog

if TYPE_CHECKING:
    from .live_pings import LivePings


class Emission(Protocol):
    """What a ping asks of the host that it is live in: a `World`, or a Godot game."""

    is_live: bool
    placed: bool

    @property
    def source(self) -> object: ...
    @property
    def start_time(self) -> float: ...
    @property
    def age(self) -> float: ...
    def acknowledgements(self) -> list[Acknowledgement]: ...
    def changed(self, field: str) -> None: ...
    def watched(self) -> None: ...
    def cancel(self) -> None: ...


@dataclass(slots=True)
class Admission:
    """The time of the step that admits a batch of pings, which they share."""

    time: int


class Life:
    def __init__(self, keeper: LivePings, ping: Ping, source: object, *, placed: bool) -> None:
        self.keeper = keeper
        self.ping = ping
        self.placed = placed
        self.given_source = source
        self.admission = keeper.admission
        self.delay = ping.delay
        self.is_live = True
        self.id = NO_ID
        self.echo = 0

    @cached_property
    def log(self) -> ResponseLog:
        return ResponseLog()

    @property
    def source(self) -> object:
        source = self.given_source
        return None if isinstance(source, Anchor) and not source._id else source

    @property
    def start_time(self) -> float:
        return to_seconds(self._start)

    @property
    def age(self) -> float:
        return to_seconds(max(self.keeper.host.now - self._start, 0))

    @property
    def _start(self) -> int:
        return self.admission.time + to_ticks(self.delay)

    def acknowledgements(self) -> list[Acknowledgement]:
        return self.log.entries()

    def changed(self, field: str) -> None:
        if field in RESHAPING:
            self.keeper.reshaped(self)

    def watched(self) -> None:
        """A World always fires `ended` at once."""

    def cancel(self) -> None:
        self.keeper.cancel([self])
