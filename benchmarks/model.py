"""What a case is made of, and what running one gives."""

import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import numpy as np

from benchmarks.referee import Tally, everyone_in_range
from benchmarks.workload import FRAMES, Workload

# Untimed steps, enough to have seen each frame of the scene.
WARM_UP = FRAMES

GameName = Literal["game", "game-0.1.0", "empty", "empty-with-pings"]


class BenchmarkError(Exception):
    """The run can't give figures that mean anything."""


def say(message: str) -> None:
    """Progress goes to stderr, so that stdout is the table alone."""
    print(message, file=sys.stderr, flush=True)


@dataclass(frozen=True)
class Contender:
    """`kind` is a script in game/contenders, a key of `python_contenders.KINDS`, or "launch"."""

    name: str
    kind: str
    workload: Workload
    options: Mapping[str, object] = field(default_factory=dict)
    expected: Callable[[Workload, int], Tally] = everyone_in_range
    every: int = 1
    """A very slow contender takes only one step in this many."""
    game: GameName = "game"


@dataclass
class Record:
    """What one contender did. Tallies are by step, and include the warm-up."""

    seconds: list[float] = field(default_factory=list)
    tallies: dict[int, Tally] = field(default_factory=dict)
    sizes: list[int] = field(default_factory=list)
    """Of its memory, in bytes."""

    def add(self, other: "Record") -> None:
        self.seconds += other.seconds
        self.tallies |= other.tallies
        self.sizes += other.sizes

    @property
    def median(self) -> float:
        return float(np.median(self.seconds))

    @property
    def p99(self) -> float:
        return float(np.percentile(self.seconds, 99))

    @property
    def deliveries(self) -> float:
        """In a timed step, on average."""
        timed = [tally.deliveries for step, tally in self.tallies.items() if step >= WARM_UP]
        return float(np.mean(timed))


class Measure(NamedTuple):
    """The figure that a row compares, and how a contender's cell reads."""

    title: str
    value: Callable[[Record], float]
    unit: str = ""

    def text(self, value: float) -> str:
        return f"{float(f'{value:.3g}'):,g} {self.unit}".rstrip()


TIME = Measure("", lambda record: record.median * 1e3, "ms")
MEAN = Measure("mean step", lambda record: float(np.mean(record.seconds)) * 1e3, "ms")
TAIL = Measure("99th percentile over median", lambda record: record.p99 / record.median)
EACH_DELIVERY = Measure(
    "for each delivery", lambda record: record.median * 1e6 / record.deliveries, "µs"
)
MEMORY = Measure("memory", lambda record: float(np.median(record.sizes)) / 1e6, "MB")
LAUNCH = TIME._replace(title="launch to the first delivery")


@dataclass(frozen=True)
class Row:
    """A line of the table: the ratio of `ours` to `rival`, and the most that it may be."""

    ours: Contender
    rival: Contender
    at_most: float | None = None
    measure: Measure = TIME


@dataclass(frozen=True)
class Case:
    """Contenders that take turns in one process. `steps` is how many are timed in a full run."""

    name: str
    title: str
    rows: list[Row]
    steps: int
    host: Literal["editor", "release", "python"] = "editor"
    topic: str = ""
    """The manual's table has the cases with no topic. The others are summed up under theirs."""
    runs_apart: int = 0
    """If the contenders can't share a process: how many each of them runs in."""

    @property
    def contenders(self) -> list[Contender]:
        named = {each.name: each for row in self.rows for each in (row.ours, row.rival)}
        return list(named.values())

    def results(self, records: Mapping[str, Record]) -> list["Result"]:
        def figures(row: Row) -> list[float]:
            return [row.measure.value(records[each.name]) for each in (row.ours, row.rival)]

        return [Result(self, row, *figures(row)) for row in self.rows]

    def quick(self) -> "Case":
        """The same case with a tenth of the steps, and in as few processes as it can be."""
        return replace(self, steps=self.steps // 10, runs_apart=min(self.runs_apart, 1))

    def duel(self) -> "Case":
        """The same case with only the two contenders of its first row."""
        return replace(self, rows=self.rows[:1])

    def shrunk(self, listeners: int, pings: int) -> "Case":
        """The same case with at most this many listeners and pings."""

        def shrink(contender: Contender) -> Contender:
            full = contender.workload
            small = replace(
                full, listeners=min(full.listeners, listeners), pings=min(full.pings, pings)
            )
            return replace(contender, workload=small)

        rows = [replace(row, ours=shrink(row.ours), rival=shrink(row.rival)) for row in self.rows]
        return replace(self, rows=rows)


class Result(NamedTuple):
    """A row with its figures."""

    case: Case
    row: Row
    ours: float
    rival: float

    @property
    def ratio(self) -> float:
        return self.ours / self.rival

    @property
    def short_ratio(self) -> str:
        return f"{self.ratio:.2f}" if self.ratio >= 0.1 else f"{self.ratio:.2g}"

    @property
    def is_met(self) -> bool | None:
        return None if self.row.at_most is None else self.ratio <= self.row.at_most

    @property
    def title(self) -> str:
        return ": ".join(filter(None, [self.case.title, self.row.measure.title]))
