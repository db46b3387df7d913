"""Plays a case in real Godot, in a game that has the addon installed."""

import contextlib
import json
import shutil
import sys
from pathlib import Path

import numpy as np

from benchmarks.fort import for_godot, fort_of
from benchmarks.godot_project import ROOT, GodotProject
from benchmarks.level import ROOM_SIZE, level_of
from benchmarks.model import WARM_UP, BenchmarkError, Case, Contender, Record
from benchmarks.referee import Tally, pairs_in_range
from benchmarks.workload import FRAMES, scene_of
from pings_py.cli.game import install
from pings_py.cli.godot_run import run_godot
from pings_py.protocol import variant

_SOURCE = Path(__file__).with_name("game")
_TIMEOUT = 1800


class Game:
    """Kept in `folder`, and brought up to date when the first case needs it."""

    def __init__(self, folder: Path) -> None:
        self._project = GodotProject(folder, _fill)

    def play(self, case: Case, turns: list[list[int]]) -> list[Record]:
        command = self._project.command(case.host)
        job, answer = self._project.folder / ".job.bin", self._project.folder / ".answer.json"
        contenders = [_describe(contender) for contender in case.contenders]
        job.write_bytes(variant.encode({"contenders": contenders, "turns": turns}))
        answer.unlink(missing_ok=True)
        env = {"PINGS_PYTHON": sys.executable, "PINGS_TRANSPORT": "embedded"}
        with contextlib.redirect_stdout(sys.stderr):
            run = run_godot([*command, "--", job, answer], timeout=_TIMEOUT, env=env, echo=True)
        if failure := run.failure():
            raise BenchmarkError(f"{case.name} failed in Godot: {failure}")
        return [_record(steps) for steps in json.loads(answer.read_bytes())]


def _fill(folder: Path) -> None:
    shutil.copytree(_SOURCE, folder, dirs_exist_ok=True)
    crowd = folder / "scenes/crowd"
    crowd.mkdir(parents=True)
    for name in ("guard.tscn", "brain.py"):
        shutil.copy(ROOT / "scenes/crowd" / name, crowd)
    install(folder)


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
    elif contender.kind == "rooms":
        options |= level_of(workload)._asdict() | {"room_size": np.array([ROOM_SIZE])}
    elif contender.kind in ("fort", "fort_by_hand"):
        options |= for_godot(fort_of(workload))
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
