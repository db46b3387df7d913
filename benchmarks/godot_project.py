"""A Godot project that is kept between runs, and imported or exported only when it must be."""

import hashlib
import json
import os
import platform
import re
import shutil
import sys
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path

from benchmarks.model import BenchmarkError, say
from pings_py.cli.files import read_tree, write_atomically
from pings_py.cli.godot import find_godot
from pings_py.cli.godot_run import import_project, run_godot

Files = dict[str, bytes]

ROOT = Path(__file__).resolve().parents[1]

_TIMEOUT = 600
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

    def command(self, host: str) -> list[str | Path]:
        """Runs the project, in the editor binary or as a release build."""
        start = [self._program] if host == "release" else [self._godot, "--path", self.folder]
        return [*start, "--headless", "--no-header", "--fixed-fps", "60"]

    @cached_property
    def _files(self) -> Files:
        for entry in self.folder.glob("[!.]*"):
            shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
        self._fill(self.folder)
        return {
            name: content
            for name, content in read_tree(self.folder).items()
            if not name.startswith(".")
        }

    @cached_property
    def _godot(self) -> Path:
        godot = find_godot()
        outline = [
            name.encode() + b"".join(_DECLARATION.findall(content))
            for name, content in self._files.items()
        ]
        self._once("importing", outline, lambda: import_project(godot, self.folder))
        return godot

    @cached_property
    def _program(self) -> Path:
        godot, program = self._godot, self.folder / ".exported/game"
        bundled = read_tree(ROOT / "pings_py")
        contents = [*self._files.values(), *bundled.values()]
        self._once("exporting", contents, lambda: self._export(godot, program))
        return program

    def _once(self, work: str, inputs: Iterable[bytes], do: Callable[[], None]) -> None:
        stamp = self.folder / f".{work}"
        digest = hashlib.sha256(b"\0".join([bytes(find_godot()), *inputs])).digest()
        if not stamp.exists() or stamp.read_bytes() != digest:
            say(f"  {work} {self.folder.name}")
            stamp.unlink(missing_ok=True)
            do()
            write_atomically(stamp, digest)

    def _export(self, godot: Path, program: Path) -> None:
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
