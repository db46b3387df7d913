"""`pings doctor [GAME_DIR]`"""

import argparse
import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Literal

from pings_py import __version__, compiled
from pings_py.bridge.probe import report
from pings_py.cli.errors import CommandError
from pings_py.cli.files import ADDON
from pings_py.cli.game import find_game, install, is_enabled, obstacles
from pings_py.cli.godot import find_godot, godot_version
from pings_py.cli.packs import packs_in
from pings_py.cli.project_file import ProjectFile
from pings_py.cli.transport_probe import probe_transport

HELP = "Check Godot, Python, numpy, the engine and the transport, and say how to fix what is wrong."

_REINSTALL = "run `pings install` on the game"


@dataclass(frozen=True)
class Finding:
    status: Literal["ok", "note", "FAIL"]
    subject: str
    text: str
    fix: str = ""

    def __str__(self) -> str:
        lines = self.text.splitlines() + ([f"Fix: {self.fix}"] if self.fix else [])
        return f"{self.status:6}{self.subject:11}" + f"\n{'':17}".join(lines)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "game", metavar="GAME_DIR", type=Path, nargs="?", help="default: a temporary empty game"
    )


def run(arguments: argparse.Namespace) -> int:
    failed = False
    for finding in _examine(arguments.game and find_game(arguments.game)):
        print(finding, flush=True)
        failed |= finding.status == "FAIL"
    return int(failed)


def _examine(game: Path | None) -> Iterator[Finding]:
    here = report()
    yield Finding("ok", "Pings", here.pings)
    yield Finding("ok", "Python", f"{here.python} ({here.executable})")
    yield Finding("ok", "numpy", here.numpy)
    import_module("pings_py.bridge.session")  # whether a module loads shows only when it is tried
    yield _check_engine(compiled.complaint())

    of_the_game = list(_check_game(game)) if game else []
    yield from of_the_game
    try:
        godot = find_godot()
    except CommandError as error:
        yield Finding("FAIL", "Godot", str(error))
        yield Finding("note", "transport", "not checked, since that needs Godot")
        return
    yield Finding("ok", "Godot", f"{godot_version(godot)} ({godot})")

    if any(finding.status == "FAIL" for finding in of_the_game):
        yield Finding("note", "transport", "not checked, since that needs a working addon")
    elif game:
        yield from _check_running(godot, game)
    else:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            Path(folder, "project.godot").write_text("config_version=5\n")
            install(Path(folder))
            yield from _check_running(godot, Path(folder))


def _check_game(game: Path) -> Iterator[Finding]:
    project = ProjectFile(game / "project.godot")
    for problem, fix in obstacles(project):
        yield Finding("FAIL", "game", problem, fix)
    yield _check_addon(game, project)
    for pack in packs_in(game):
        if pack.problem:
            yield Finding("note", "pack", pack.problem, pack.fix)
        else:
            yield Finding("ok", "pack", pack.name)


def _check_addon(game: Path, project: ProjectFile) -> Finding:
    version_file = game / ADDON / "bridge/version.gd"
    source = version_file.read_bytes() if version_file.is_file() else b""
    match = re.search(rb'VERSION := "([ -~]*?)"', source)
    if match is None:
        return Finding("FAIL", "addon", f"not installed in {game}", _REINSTALL)
    if (version := match[1].decode()) != __version__:
        return Finding("FAIL", "addon", f"{version}, but the engine is {__version__}", _REINSTALL)
    if not is_enabled(project):
        return Finding("FAIL", "addon", "its plugin or its autoload is not enabled", _REINSTALL)
    return Finding("ok", "addon", f"{version}, enabled in {game}")


def _check_engine(complaint: str, subject: str = "engine") -> Finding:
    text, _, fix = complaint.removesuffix(".").partition(". Fix: ")
    return Finding("note", subject, text, fix) if complaint else Finding("ok", subject, "compiled")


def _check_running(godot: Path, game: Path) -> Iterator[Finding]:
    transport, python, remark, complaint = probe_transport(godot, game)
    yield _check_transport(transport, python, remark)
    # The game may have another Python, or an engine of its own.
    if complaint not in ("", compiled.complaint()):
        yield _check_engine(complaint, "game")


def _check_transport(transport: str, python: str, remark: str) -> Finding:
    if not transport:
        return Finding("FAIL", "transport", remark)
    text = f"{transport}, with {python}"
    if not remark:
        return Finding("ok", "transport", text)
    return Finding("note", "transport", f"{text}\n{remark}", _embedding_fix(remark))


def _embedding_fix(reason: str) -> str:
    if "native library" in reason:
        return f"install the wheel from Pings' release, and {_REINSTALL}"
    return (
        "for embedding, use a Python with a shared libpython "
        f"(on Debian, install libpython3-dev), and from it {_REINSTALL}"
    )
