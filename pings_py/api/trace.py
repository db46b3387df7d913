"""What a memory or a mind holds of one source."""

from collections.abc import Mapping
from typing import Any, Protocol

from ..protocol import checks
from ..protocol.clock import to_seconds
from .tables.anchors import shown_source


class Holder(Protocol):
    """A trace's entry. Its times are in ticks."""

    source: object
    is_noticed: bool

    @property
    def sensed_at(self) -> int: ...
    def now(self) -> int: ...
    def awareness(self) -> float: ...
    def revise(self, fields: Mapping[str, Any]) -> None: ...


class Trace:
    """What a memory holds of one source."""

    position: checks.Point = checks.ORIGIN
    """Where its last pulse seemed to come from. A broadcast or a send leaves it as it is."""
    strength: float = 0.0
    """The attenuation of that pulse."""

    def __init__(self, entry: Holder) -> None:
        self._entry = entry

    @property
    def awareness(self) -> float:
        """From 0 to 1. A value that is assigned is clamped to that, and decays from there."""
        return self._entry.awareness()

    @awareness.setter
    def awareness(self, value: float) -> None:
        self._entry.revise({"awareness": checks.share("awareness", min(max(value, 0.0), 1.0))})

    @property
    def is_noticed(self) -> bool:
        """Assigning it fires no signal. With False, `noticed` can come again."""
        return self._entry.is_noticed

    @is_noticed.setter
    def is_noticed(self, value: bool) -> None:
        self._entry.is_noticed = bool(value)
        self._entry.revise({"is_noticed": self._entry.is_noticed})

    @property
    def source(self) -> Any:
        """None for pings with no source, or once it is removed."""
        return shown_source(self._entry.source)

    @property
    def age(self) -> float:
        """Seconds since its last pulse."""
        return to_seconds(self._entry.now()) - to_seconds(self._entry.sensed_at)
