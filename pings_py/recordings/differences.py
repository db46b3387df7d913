"""The result of a replay."""

from dataclasses import dataclass, field
from typing import Literal

Kind = Literal["gained", "lost", "unknown"]
MOST_LISTED = 100_000


@dataclass(frozen=True, slots=True)
class Difference:
    """A delivery that changed values add or take away, or one that can't be known."""

    time: float
    ping: int
    """The ping's number, as `pings history` has it."""
    type: str
    source: str
    listener: str
    """Empty if the whole ping is in doubt."""
    responder: str = ""
    distance: float | None = None
    why: str = ""
    """What the recording doesn't tell, for an unknown one."""


@dataclass(frozen=True, slots=True)
class StageDifference:
    """A mind's change from the stage `before` to `after`, which changed values move in time."""

    mind: str
    source: str
    before: str
    after: str
    recorded: float | None
    """The game time at which it came, or None if it never did."""
    replayed: float | None
    """The same with the changed values."""


@dataclass(slots=True)
class Replay:
    """What `Recording.replay` found, in this many `steps` and game `seconds`."""

    steps: int = 0
    seconds: float = 0.0
    deliveries: int = 0
    """The recorded calls of responders."""
    mismatch: str = ""
    """Where the unchanged recording first failed to replay. The replay stops there."""
    notices: list[str] = field(default_factory=list)
    """What else there is to know of the file, such as that it was cut short."""
    gained: list[Difference] = field(default_factory=list)
    """The deliveries that the changes add."""
    lost: list[Difference] = field(default_factory=list)
    """Those that they take away."""
    unknown: list[Difference] = field(default_factory=list)
    """Those that the recording can't decide."""
    counts: dict[Kind, int] = field(default_factory=lambda: {"gained": 0, "lost": 0, "unknown": 0})
    """The whole numbers: each list keeps only its first 100,000."""
    stages: list[StageDifference] = field(default_factory=list)
    """The minds' changes of stage that come at another time, or in only one of the two."""

    @property
    def matches(self) -> bool:
        """Whether every delivery is known to be as recorded."""
        return not (self.mismatch or any(self.counts.values()))

    def add(self, kind: Kind, difference: Difference) -> None:
        """Count a difference, and list it while there is room."""
        self.counts[kind] += 1
        if self.counts[kind] <= MOST_LISTED:
            getattr(self, kind).append(difference)
