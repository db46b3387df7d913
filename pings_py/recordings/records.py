"""A timeline's rows as objects, for tests and for printing."""

from dataclasses import dataclass

from ..protocol.constants import OUTCOME_NAMES
from ..protocol.enums import Ending
from ..protocol.ids import INDEX_BITS
from .timeline import DeliveryRows, Timeline

_AS_IN_THE_ROWS = ("time", "table", "responder", "distance", "attenuation", "threshold", "effect")


@dataclass(frozen=True, slots=True)
class RecordedPing:
    """A ping in a recording. Its type, category and source are given by name."""

    id: int
    """As the engine has it. People use `number`."""
    time: float
    """Of its emit, or of the recording's start if it was live by then."""
    type: str
    category: str
    source: str
    payload: dict[str, str]
    """The fields that its type adds, as text."""
    position: tuple[float, ...] | None
    """None for a broadcast or a send."""
    radius: float
    is_2d: bool
    cause: int | None
    """The number of the ping whose responder emitted this one."""
    ending: str | None
    """`"finished"`, `"cancelled"`, `"claimed"`, `"merged"`, `"orphaned"`, or None while live."""

    @property
    def number(self) -> int:
        """As `pings history` has it."""
        return self.id >> INDEX_BITS


@dataclass(frozen=True, slots=True)
class RecordedDelivery:
    """One call of a responder in a recording. The listener and the responder are given by name."""

    time: float
    ping: RecordedPing
    table: int
    """The number of its step's or send's table of deliveries, for `Recording.explain`."""
    listener: str
    listener_id: int
    """Tells listeners of the same name apart."""
    responder: str
    distance: float
    attenuation: float
    threshold: float
    """The handler's `min_attenuation`."""
    response: str
    """The name of a `Response`."""
    effect: str = ""
    """What a mind made of it, in a few words."""


def pings_of(timeline: Timeline) -> dict[int, RecordedPing]:
    """By id, in the order of their emits."""
    whys = {row["ping"]: Ending(row["why"]).name.lower() for row in timeline.endings.to_rows()}
    pings = {}
    for row in timeline.pings.to_rows():
        row["position"] = tuple(row["position"]) if row.pop("placed") else None
        row["cause"] = row["cause"] >> INDEX_BITS or None
        pings[row["id"]] = RecordedPing(**row, ending=whys.get(row["id"]))
    return pings


def calls_in(rows: DeliveryRows, pings: dict[int, RecordedPing]) -> list[RecordedDelivery]:
    """The deliveries that reached their responders."""
    return [
        RecordedDelivery(
            ping=pings[row["ping"]],
            listener=row["listener_name"],
            listener_id=row["listener"],
            response=OUTCOME_NAMES[row["outcome"]],
            **{name: row[name] for name in _AS_IN_THE_ROWS},
        )
        for row in rows.keep(rows.were_called()).to_rows()
    ]
