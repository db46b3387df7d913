"""A Godot project that is kept between runs, and imported or exported only when it must be."""

import contextlib
import hashlib
import json
import os
import platform
import re
import shutil
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from benchmarks.model import BenchmarkError, say
from pings_py import compiled
from pings_py.cli.files import read_tree, write_atomically
from pings_py.cli.godot import find_godot
from pings_py.cli.godot_run import import_project, run_godot

ROOT = Path(__file__).resolve().parents[1]

_TIMEOUT = 1800
# All that an import learns from a script.
_DECLARATION = re.compile(rb"^(?:class_name|extends) .*", re.MULTILINE)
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


class GodotProject:
    """`fill` puts the project's files into an empty folder. Nothing is made before it is needed."""

    def __init__(self, folder: Path, fill: Callable[[Path], object]) -> None:
        self.folder = folder
        self._fill = fill
        self._program = folder / ".exported/game"
        self._files: dict[str, bytes] = {}
        self._commands: dict[str, list[str | Path]] = {}

    def prepare(self, host: str) -> None:
        """Make it ready to run in the editor binary, or as a release build."""
        if "editor" not in self._commands:
            godot = find_godot()
            self._refill()
            outline = [
                name.encode() + b"".join(_DECLARATION.findall(content))
                for name, content in self._files.items()
            ]
            self._once("importing", outline, lambda: import_project(godot, self.folder))
            self._commands["editor"] = [godot, "--path", self.folder]
        if host not in self._commands:
            contents = [*self._files.values(), *read_tree(ROOT / "pings_py").values()]
            self._once("exporting", contents, self._export)
            self._commands[host] = [self._program]

    def run(self, host: str, *arguments: str | Path) -> bytes:
        """What the game writes to the file that is added as its last argument."""
        answer = self.folder / ".answer.json"
        answer.unlink(missing_ok=True)
        command = [*self._commands[host], "--headless", "--no-header", *arguments, answer]
        env = {"PINGS_PYTHON": sys.executable, "PINGS_TRANSPORT": "embedded"}
        with contextlib.redirect_stdout(sys.stderr):
            run = run_godot(command, timeout=_TIMEOUT, env=env, echo=True)
        if run.failure() or not answer.exists():
            raise BenchmarkError(f"Godot failed: {run.failure() or 'the game gave no answer'}")
        # If this Python is uncompiled too, the command has said so.
        if not compiled.complaint() and any(compiled.COMPLAINT in line for line in run.lines):
            raise BenchmarkError("the game lacks the compiled modules that this Python has")
        return answer.read_bytes()

    def _refill(self) -> None:
        """What is made from the files is hidden, and stays."""
        for entry in self.folder.glob("[!.]*"):
            shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
        self._fill(self.folder)
        for entry in sorted(self.folder.glob("[!.]*")):
            tree = read_tree(entry) if entry.is_dir() else {"": entry.read_bytes()}
            self._files |= {f"{entry.name}/{name}": content for name, content in tree.items()}

    def _once(self, work: str, inputs: Iterable[bytes], do: Callable[[], None]) -> None:
        stamp = self.folder / f".{work}"
        tools = [bytes(find_godot()), os.fsencode(sys.executable)]
        digest = hashlib.sha256(b"\0".join([*tools, *inputs])).digest()
        if not stamp.exists() or stamp.read_bytes() != digest:
            say(f"  {work} {self.folder.name}")
            stamp.unlink(missing_ok=True)
            do()
            write_atomically(stamp, digest)

    def _export(self) -> None:
        godot, program = find_godot(), self._program
        named = os.environ.get("GODOT_TEMPLATE")
        template = Path(named) if named else godot.with_name("godot-template-release")
        preset = _PRESET.format(
            template=json.dumps(str(template) if template.is_file() else ""),
            architecture=platform.machine().replace("aarch64", "arm64"),
        )
        (self.folder / "export_presets.cfg").write_text(preset, encoding="utf-8")
        shutil.rmtree(program.parent, ignore_errors=True)
        program.parent.mkdir()
        command: list[str | Path] = [godot, "--headless", "--path", self.folder]
        command += ["--export-release", "Game", program]
        run = run_godot(command, timeout=_TIMEOUT, env={"PINGS_PYTHON": sys.executable})
        if sys.platform != "linux" or not program.is_file():
            raise BenchmarkError(f"release builds need Linux and its template: {run.failure()}")
