"""Plays a case in real Godot, in a game that has the addon installed."""

import json
from typing import cast

import numpy as np

from benchmarks import dungeon, dungeon_mesh, night
from benchmarks.fort import for_godot, fort_of
from benchmarks.godot_project import GodotProject
from benchmarks.level import ROOM_SIZE, level_of
from benchmarks.model import WARM_UP, Contender, Record
from benchmarks.referee import Tally, pairs_in_range
from benchmarks.workload import FRAMES, scene_of
from pings_py.protocol import variant


def play(
    project: GodotProject, host: str, contenders: list[Contender], turns: list[list[int]]
) -> list[Record]:
    project.prepare(host)
    job = project.folder / ".job.bin"
    job.write_bytes(variant.encode({"contenders": [*map(_describe, contenders)], "turns": turns}))
    answer = project.run(host, "--fixed-fps", "60", "--", job)
    return [_record(steps) for steps in json.loads(answer)]


def _describe(contender: Contender) -> dict[str, object]:
    workload = contender.workload
    scene = scene_of(workload)
    options = dict(contender.options)
    if contender.kind == "floor":  # It searches for nothing, so it is told who hears what.
        frames = [pairs_in_range(workload, frame) for frame in range(FRAMES)]
        pings = np.arange(workload.pings)
        options["ends"] = [pairs.ping.searchsorted(pings, "right") for pairs in frames]
        options["listeners"] = [pairs.listener for pairs in frames]
        options["attenuations"] = [pairs.attenuation for pairs in frames]
    elif contender.kind in ("navmesh", "navigation_server"):
        options |= dungeon_mesh.for_godot(workload, cast("int", options["area"]))
    elif "area" in options:
        options |= dungeon.for_godot(workload, cast("int", options["area"]))
    elif contender.kind == "rooms":
        options |= level_of(workload)._asdict() | {"room_size": np.array([ROOM_SIZE])}
    elif contender.kind in ("fort", "fort_by_hand"):
        options |= for_godot(fort_of(workload))
    elif contender.kind in ("night", "night_by_hand"):
        options |= night.for_godot(night.night_of(workload))
    return {
        "kind": contender.kind,
        "options": options,
        "listeners": list(scene.listeners),
        "listener_radii": scene.listener_radii,
        "pings": list(scene.pings),
        "ping_radii": scene.ping_radii,
        "is_static": workload.is_static,
        "pings_last": workload.pings_last,
    }


def _record(numbers: list[float]) -> Record:
    steps = [numbers[start : start + 5] for start in range(0, len(numbers), 5)]
    return Record(
        seconds=[microseconds / 1e6 for step, microseconds, *_ in steps if step >= WARM_UP],
        tallies={
            int(step): Tally(int(count), int(who), what) for step, _, count, who, what in steps
        },
    )
