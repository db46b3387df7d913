"""Plays a case in real Godot, in a throwaway game that has the addon installed."""

import contextlib
import json
import os
import platform
import shutil
import sys
from pathlib import Path

import numpy as np

from benchmarks.level import ROOM_SIZE, level_of
from benchmarks.model import WARM_UP, BenchmarkError, Case, Contender, Record
from benchmarks.referee import Tally, pairs_in_range
from benchmarks.workload import FRAMES, scene_of
from pings_py.cli.game import install
from pings_py.cli.godot import find_godot
from pings_py.cli.godot_run import import_project, run_godot
from pings_py.protocol import variant

_SOURCE = Path(__file__).with_name("game")
_TIMEOUT = 1800
_PRESET = """[preset.0]
name="Game"
platform="Linux"
runnable=true
export_filter="all_resources"
include_filter=""
exclude_filter=""

[preset.0.options]
custom_template/release={template}
binary_format/architecture="{architecture}"
"""


class Game:
    """Built in an empty folder when the first case needs it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._godot: Path | None = None
        self._program: Path | None = None

    def play(self, case: Case, turns: list[list[int]]) -> list[Record]:
        self._godot = self._godot or self._build()
        job, answer = self._folder / "job.bin", self._folder / "answer.json"
        contenders = [_describe(contender) for contender in case.contenders]
        job.write_bytes(variant.encode({"contenders": contenders, "turns": turns}))
        answer.unlink(missing_ok=True)
        command: list[str | Path] = [self._godot, "--headless", "--no-header", "--fixed-fps", "60"]
        if case.host == "release":
            command[0] = self._program = self._program or self._export(self._godot)
        else:
            command += ["--path", self._folder]
        command += ["--", job, answer]
        env = {"PINGS_PYTHON": sys.executable, "PINGS_TRANSPORT": "embedded"}
        with contextlib.redirect_stdout(sys.stderr):
            run = run_godot(command, timeout=_TIMEOUT, env=env, echo=True)
        if failure := run.failure():
            raise BenchmarkError(f"{case.name} failed in Godot: {failure}")
        return [_record(steps) for steps in json.loads(answer.read_bytes())]

    def _build(self) -> Path:
        godot = find_godot()
        print("  importing the benchmark's game", file=sys.stderr, flush=True)
        shutil.copytree(_SOURCE, self._folder, dirs_exist_ok=True)
        crowd = self._folder / "scenes/crowd"
        crowd.mkdir(parents=True, exist_ok=True)
        for name in ("guard.tscn", "brain.py"):
            shutil.copy(_SOURCE.parents[1] / "scenes/crowd" / name, crowd)
        install(self._folder)
        import_project(godot, self._folder)
        return godot

    def _export(self, godot: Path) -> Path:
        print("  exporting the benchmark's game", file=sys.stderr, flush=True)
        named = os.environ.get("GODOT_TEMPLATE")
        template = Path(named) if named else godot.with_name("godot-template-release")
        preset = _PRESET.format(
            template=json.dumps(str(template) if template.is_file() else ""),
            architecture=platform.machine().replace("aarch64", "arm64"),
        )
        (self._folder / "export_presets.cfg").write_text(preset, encoding="utf-8")
        program = self._folder / ".exported/game"
        program.parent.mkdir(exist_ok=True)
        command: list[str | Path] = [godot, "--headless", "--path", self._folder]
        command += ["--export-release", "Game", program]
        run = run_godot(command, timeout=_TIMEOUT, env={"PINGS_PYTHON": sys.executable})
        if sys.platform != "linux" or not program.is_file():
            raise BenchmarkError(f"release cases need Linux and its template: {run.failure()}")
        return program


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
