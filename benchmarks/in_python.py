"""Plays a case in this process."""

import time
import tracemalloc
from typing import Any

from benchmarks.heat import PreviewLoop, WholeMap
from benchmarks.level import level_of
from benchmarks.model import MEMORY, WARM_UP, Case, Contender, Record, say
from benchmarks.python_contenders import KINDS, Player
from benchmarks.workload import FRAMES, scene_of


def play(case: Case, turns: list[list[int]]) -> list[Record]:
    records = [Record() for _ in case.contenders]
    weighs = any(row.measure is MEMORY for row in case.rows)
    players = [
        _build_and_weigh(contender, record) if weighs else _build(contender)
        for contender, record in zip(case.contenders, records, strict=True)
    ]
    for step, order in enumerate(turns):
        for index in order:
            player, record = players[index], records[index]
            player.move(step % FRAMES)
            start = time.perf_counter()
            player.step()
            elapsed = time.perf_counter() - start
            if step >= WARM_UP:
                record.seconds.append(elapsed * player.scale)
            record.tallies[step] = player.take_tally()
        if (step + 1) * 4 // len(turns) > step * 4 // len(turns):
            say(f"  step {step + 1} of {len(turns)}")
    return records


def _build(contender: Contender) -> Player:
    options: dict[str, Any] = dict(contender.options)
    if contender.kind == "rooms":
        options["level"] = level_of(contender.workload)
    if of_heat := {"heat_map": WholeMap, "preview_loop": PreviewLoop}.get(contender.kind):
        return of_heat(contender.workload, **options)
    return KINDS[contender.kind](scene_of(contender.workload), **options)


def _build_and_weigh(contender: Contender, record: Record) -> Player:
    """Traces the build and one step. Tracing is slow, so it ends before anything is timed."""
    scene_of(contender.workload)
    tracemalloc.start()
    try:
        player = _build(contender)
        player.move(FRAMES - 1)
        player.step()
        record.sizes.append(tracemalloc.get_traced_memory()[1])
    finally:
        tracemalloc.stop()
    player.take_tally()
    return player
