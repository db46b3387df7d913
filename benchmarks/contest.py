"""Runs one case: the contenders take turns, and each of their steps is checked."""

import random
from collections import defaultdict
from collections.abc import Iterator

from benchmarks import in_godot, in_python
from benchmarks.games import Games
from benchmarks.launch import launch
from benchmarks.model import WARM_UP, BenchmarkError, Case, Contender, Record


def run_case(case: Case, games: Games) -> dict[str, Record]:
    """The record of each contender, by its name."""
    records: dict[str, Record] = defaultdict(Record)
    for contenders in _groups(case):
        for contender, record in zip(contenders, _play(case, contenders, games), strict=True):
            _check(case, contender, record)
            records[contender.name].add(record)
    return records


def _groups(case: Case) -> Iterator[list[Contender]]:
    """Those that share a process. Apart, they alternate, so that a slow minute slows both."""
    if not case.runs_apart:
        yield case.contenders
    for _ in range(case.runs_apart):
        yield from ([contender] for contender in case.contenders)


def _play(case: Case, contenders: list[Contender], games: Games) -> list[Record]:
    turns = _turns(contenders, case.steps)
    if case.host == "python":
        return in_python.play(case, turns)
    project = games[contenders[0].game]
    if contenders[0].kind == "launch":
        return [launch(project, case.host)]
    return in_godot.play(project, case.host, contenders, turns)


def _turns(contenders: list[Contender], steps: int) -> list[list[int]]:
    """Who plays each step. Shuffled, so that nobody always follows whoever empties the cache."""
    shuffler = random.Random(1)
    turns = []
    for step in range(-WARM_UP, steps):
        playing = [index for index, each in enumerate(contenders) if step % each.every == 0]
        turns.append(shuffler.sample(playing, len(playing)))
    return turns


def _check(case: Case, contender: Contender, record: Record) -> None:
    for step, tally in record.tallies.items():
        expected = contender.expected(contender.workload, step)
        if not tally.matches(expected):
            raise BenchmarkError(
                f"in {case.name}, {contender.name} made the wrong deliveries on step {step}: "
                f"{tally}, not {expected}"
            )
