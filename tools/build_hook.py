"""The package's build: compile the library and the hot modules, and add the Godot project."""

import runpy
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

BUNDLE = "pings_py/godot_project"
MODULES_FOLDER = "pings_py/compiled"
LIBRARY_FOLDER = "addons/pings/native/bin"


class GodotProjectHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        self._output = tempfile.TemporaryDirectory()
        if version == "editable":
            self._compile_library(root / LIBRARY_FOLDER)
            self._compile_modules(root / MODULES_FOLDER)
            return

        included = build_data["force_include"]
        for file in _project_files(root):
            included[str(file)] = f"{BUNDLE}/{file.relative_to(root).as_posix()}"

        # A fresh folder, so that a binary left in the checkout never ships.
        output = Path(self._output.name)
        platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        self._compile_library(output)
        for library in output.iterdir():
            included[str(library)] = f"{BUNDLE}/{LIBRARY_FOLDER}/{library.name}"
            # The library uses no Python headers, so it is tied to the platform alone.
            build_data.update(pure_python=False, tag=f"py3-none-{platform}")
        if self._compile_modules(output):
            for module in output.glob("*/*"):
                included[str(module)] = f"{MODULES_FOLDER}/{module.relative_to(output).as_posix()}"
                build_data.update(pure_python=False, tag=f"cp311-abi3-{platform}")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._output.cleanup()

    def _compile_library(self, output: Path) -> None:
        builder = runpy.run_path(str(Path(self.root, "addons/pings/native/build.py")))
        try:
            builder["build"](output)
        except (builder["BuildError"], OSError) as error:
            self.app.display_warning(f"Games will use the process transport, because: {error}")

    def _compile_modules(self, output: Path) -> bool:
        command = [sys.executable, str(Path(self.root, "tools/compile.py")), "--into", str(output)]
        if has_failed := subprocess.run(command, check=False).returncode != 0:
            self.app.display_warning("The engine will run uncompiled, for the reason above.")
        return not has_failed


def _project_files(root: Path) -> Iterator[Path]:
    yield root / "project.godot"
    for folder in ("addons/pings", "scenes"):
        for file in (root / folder).rglob("*"):
            is_local = not {".local", "__pycache__"}.isdisjoint(file.relative_to(root).parts)
            if file.is_file() and not is_local and not file.is_relative_to(root / LIBRARY_FOLDER):
                yield file
