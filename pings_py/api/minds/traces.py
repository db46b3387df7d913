"""A mind's traces. The core holds their values, which are fetched only when a game reads one."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from ...protocol import checks
from ...protocol.ids import INDEX_MASK
from ...protocol.minds import AskRaisedBy
from ..tables.anchors import AnchorEntry, shown_source
from ..tables.host import Host
from ..trace import Trace

Row = dict[str, Any]
"""One of `TraceStates`."""


class TraceOwner(Protocol):
    host: Host

    def states(self) -> dict[int, Row]: ...
    def revise(self, **fields: Any) -> None: ...


class MindTrace(Trace):
    """What a mind believes of one source, or of one place. It keeps itself up to date."""

    def __init__(self, entry: "MindTraceEntry") -> None:
        super().__init__(entry)
        self._own = entry

    def __repr__(self) -> str:
        return f"<MindTrace of {self.source!r}: {self.awareness:.2f} {self.stage!r}>"

    @property
    def position(self) -> checks.Point:
        """The last known one. While a sense with a rate has the source, no other moves it."""
        return _point(self._own.state()["position"])

    @position.setter
    def position(self, value: Sequence[float]) -> None:
        self._own.revise({"position": checks.point("position", value)})

    @property
    def strength(self) -> float:
        """The attenuation of the last pulse."""
        return float(self._own.state()["strength"])

    @strength.setter
    def strength(self, value: float) -> None:
        self._own.revise({"strength": checks.finite_amount("strength", value)})

    @property
    def stage(self) -> str:
        """The name of its stage, or "" below the first."""
        return self._own.stage

    @property
    def velocity(self) -> checks.Point:
        """How the source was moving at `position`, or zero if that isn't known."""
        return _point(self._own.state()["velocity"])

    @property
    def told_by(self) -> Any:
        """Whose report it last went by. None once the mind has sensed the source itself."""
        return shown_source(anchor_with(self._own.mind.host, self._own.state()["told_by"]))

    @property
    def raised_by(self) -> dict[str, float]:
        """What each ping type has added, by name and the most first. The game's is "script"."""
        amounts: dict[str, float] = self._own.mind.host.tell(AskRaisedBy(self._own.id))
        return amounts


class MindTraceEntry:
    def __init__(self, mind: TraceOwner, row: Row, source: object) -> None:
        self.mind, self.source = mind, source
        self.id: int = row["id"]
        self.stage, self.rank, self.is_noticed = "", 0, False
        self.owner = MindTrace(self)
        self.latest = row
        self.forgotten_at: int | None = None

    @property
    def sensed_at(self) -> int:
        return int(self.state()["sensed_at"])

    def state(self) -> Row:
        if self.forgotten_at is None:
            self.latest = self.mind.states().get(self.id, self.latest)
        return self.latest

    def now(self) -> int:
        return self.mind.host.now if self.forgotten_at is None else self.forgotten_at

    def awareness(self) -> float:
        return float(self.state()["awareness"])

    def revise(self, fields: Mapping[str, Any]) -> None:
        if self.forgotten_at is None:
            self.mind.revise(trace=self.id, **fields)


def anchor_with(host: Host, anchor_id: int) -> AnchorEntry | None:
    anchors, index = host.registry(AnchorEntry).by_index, anchor_id & INDEX_MASK
    anchor = anchors[index] if anchor_id > 0 and index < len(anchors) else None
    return anchor if anchor and anchor.id == anchor_id else None


def _point(values: list[float]) -> checks.Point:
    return values[0], values[1], values[2]
