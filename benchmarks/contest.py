"""Runs one case: the contenders take turns, and each of their steps is checked."""

import random

from benchmarks import in_python
from benchmarks.in_godot import Game
from benchmarks.model import WARM_UP, BenchmarkError, Case, Contender, Record, Result


def run_case(case: Case, steps: int, game: Game) -> list[Result]:
    play = in_python.play if case.host == "python" else game.play
    records = {}
    for contender, record in zip(case.contenders, play(case, _turns(case, steps)), strict=True):
        _check(case, contender, record)
        records[contender.name] = record
    return [Result(case, row, records[row.ours.name], records[row.rival.name]) for row in case.rows]


def _turns(case: Case, steps: int) -> list[list[int]]:
    """Who plays each step. Shuffled, so that nobody always follows whoever empties the cache."""
    shuffler = random.Random(1)
    everies = [contender.every for contender in case.contenders]
    turns = []
    for step in range(-WARM_UP, steps):
        playing = [index for index, every in enumerate(everies) if step % every == 0]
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
