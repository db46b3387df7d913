"""A thief's timed way through a level, and what came of playing it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...protocol.checks import Point


@dataclass(frozen=True)
class Encounter:
    """A moment between the thief and one guard."""

    time: float
    position: Point
    """The thief's."""
    guard: str
    """The actor of a mind, or a listener that has none."""
    what: str
    """Such as 'Clerk reached the stage "suspicious"'."""
    why: str = ""
    """What gave the thief away, as `explain` words it."""


@dataclass(frozen=True, eq=False)
class Route:
    """He goes straight and steadily from each of `positions` to the next. A repeat is a wait."""

    times: NDArray[np.float64]
    """Seconds from the start of the patrols."""
    positions: NDArray[np.float64]
    """Of his origin, with a row for each time. In 2D, z is 0."""
    arrivals: tuple[float, ...]
    """When he is at each place of `via`, and then at the goal."""
    noticed: Encounter | None
    """Where he is first given away. None if he never is."""
    closest: Encounter | None
    """Where a mind comes nearest to noticing him. None if none senses him at all."""
    guards: tuple[str, ...]
    """All who could have noticed him, by some sense."""
    played_times: NDArray[np.float64]
    """Those of the steps of the play."""
    awareness: dict[str, NDArray[np.float64]]
    """At each of `played_times`, for each guard who senses him at all."""
    is_2d: bool = False
    """Whether its lengths are pixels."""

    @property
    def is_unseen(self) -> bool:
        """Whether nobody notices him in the play."""
        return self.noticed is None

    @property
    def duration(self) -> float:
        """In seconds, waits included."""
        return float(self.times[-1])

    @property
    def length(self) -> float:
        """How far he walks."""
        return float(np.linalg.norm(np.diff(self.positions, axis=0), axis=1).sum())

    @property
    def waits(self) -> list[tuple[float, float, Point]]:
        """When each begins, how long it lasts, and where."""
        stays = np.flatnonzero((self.positions[1:] == self.positions[:-1]).all(axis=1))
        times = self.times.tolist()
        return [(times[at], times[at + 1] - times[at], self.position_at(times[at])) for at in stays]

    def position_at(self, time: float) -> Point:
        """Where he is by then."""
        x, y, z = (float(np.interp(time, self.times, axis)) for axis in self.positions.T)
        return x, y, z

    def __str__(self) -> str:
        length = f"{self.length:.0f} {'px' if self.is_2d else 'm'}"
        waited = sum(seconds for _, seconds, _ in self.waits)
        way = f"{length} in {self.duration:.1f} s, of which he waits {waited:.1f} s"
        if self.noticed:
            found = f"No unseen route was found. On the least exposed one ({way}),"
            return f"{found} {self._word(self.noticed)}\n{self.noticed.why}".rstrip()
        closest = f"At the closest, {self._word(self.closest)}" if self.closest else ""
        return f"Unseen: {way}. {closest or 'No guard senses him at all.'}"

    def __repr__(self) -> str:
        verdict = f"noticed by {self.noticed.guard}" if self.noticed else "unseen"
        return f"<Route of {self.duration:.1f} s, {verdict}>"

    def _word(self, encounter: Encounter) -> str:
        place = word_place(encounter.position, is_2d=self.is_2d)
        return f"{encounter.what} after {encounter.time:.1f} s, with the thief at {place}."


def word_place(point: Point, *, is_2d: bool) -> str:
    numbers = (f"{each:z.0f}" for each in point[:2]) if is_2d else (f"{x:z.1f}" for x in point)
    return f"({', '.join(numbers)})"
