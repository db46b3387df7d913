"""The last figures of each case, kept in a file with the code and the machine that gave them."""

import hashlib
import json
import os
import platform
import re
import subprocess
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from benchmarks.godot_project import ROOT
from benchmarks.model import BenchmarkError, Case, Result, Row
from pings_py.cli.files import write_atomically
from pings_py.cli.godot import find_godot, godot_version

_MEASURED = ("addons/pings", "pings_py", "scenes/crowd", "benchmarks")
_SOURCES = (".py", ".pxd", ".gd", ".c", ".h", ".tscn", ".tres", ".godot")
_PRESENTATION = ("benchmarks/chart.py", "benchmarks/page.py", "benchmarks/report.py")


class Origin(NamedTuple):
    """Where figures come from. `code` is a digest, which a commit of docs or tests leaves alone."""

    commit: str
    code: str
    machine: str

    def agrees_with(self, other: "Origin") -> bool:
        return (self.code, self.machine) == (other.code, other.machine)


def present_origin() -> Origin:
    return Origin(_commit(), _code(), _machine())


class KeptResults:
    def __init__(self, file: Path) -> None:
        self._file = file
        try:
            self._cases = json.loads(file.read_bytes()) if file.exists() else {}
        except ValueError as error:
            raise BenchmarkError(f"{file} is damaged; delete it") from error

    def keep(self, case: Case, results: list[Result], origin: Origin) -> None:
        figures = {_key(result.row): [result.ours, result.rival] for result in results}
        self._cases[case.name] = {"origin": origin._asdict(), "figures": figures}
        write_atomically(self._file, json.dumps(self._cases, indent=1).encode())

    def origin(self, case: Case) -> Origin | None:
        """None unless each row of the case has figures."""
        kept = self._cases.get(case.name)
        if kept and all(_key(row) in kept["figures"] for row in case.rows):
            return Origin(**kept["origin"])
        return None

    def results(self, case: Case) -> list[Result]:
        figures = self._cases[case.name]["figures"]
        return [Result(case, row, *figures[_key(row)]) for row in case.rows]


def _key(row: Row) -> str:
    return f"{row.ours.name} / {row.rival.name} / {row.measure.title}"


def _commit() -> str:
    command = ["git", "describe", "--always", "--dirty", "--exclude=*"]
    try:
        return subprocess.check_output(command, cwd=ROOT, text=True).strip()
    except (OSError, subprocess.CalledProcessError):
        return "unknown"


def _code() -> str:
    digest = hashlib.sha256()
    for file in sorted(file for folder in _MEASURED for file in (ROOT / folder).rglob("*")):
        name = file.relative_to(ROOT).as_posix()
        if file.suffix in _SOURCES and name not in _PRESENTATION and "/." not in name:
            digest.update(name.encode() + file.read_bytes())
    return digest.hexdigest()[:16]


def _machine() -> str:
    cpu_info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", cpu_info.read_text()) if cpu_info.exists() else None
    processor = model[1] if model else platform.processor()
    return (
        f"{processor} ({platform.machine()}, {os.cpu_count()} logical cores), "
        f"{platform.system()}, Godot {godot_version(find_godot())}, "
        f"Python {platform.python_version()}, numpy {version('numpy')}, scipy {version('scipy')}"
    )
