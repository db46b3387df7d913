"""The package's build: add the Godot project, the library and the compiled modules."""

import importlib.util
import os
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
PREBUILT = "PINGS_BINARIES"
"""Names a folder with the libraries in native/ and the modules in compiled/, for any platforms."""

_ZIG = "ziglang==0.17.1"
_LENIENT = "PINGS_ALLOW_UNCOMPILED"
_WAYS_OUT = (
    "Mend that, or install the wheel from Pings' release, which needs no compiler. To install "
    f"without these, and run many times slower, set {_LENIENT}=1."
)


class GodotProjectHook(BuildHookInterface):  # type: ignore[type-arg]
    def dependencies(self) -> list[str]:
        return [_ZIG] if not os.environ.get(PREBUILT) and self._lacks_a_compiler() else []

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        self._output = tempfile.TemporaryDirectory()
        if version == "editable":
            for problem in self._compile(root / LIBRARY_FOLDER, root / MODULES_FOLDER):
                self.app.display_warning(problem)
            return

        # Never those in the checkout, which may be of an older source.
        binaries = Path(os.environ.get(PREBUILT) or self._output.name).absolute()
        if not os.environ.get(PREBUILT):
            self._compile_for_a_wheel(binaries, build_data)
        elif not (any(binaries.glob("native/*")) and any(binaries.glob("compiled/*/*"))):
            sys.exit(f"{PREBUILT} names {binaries}, which lacks native/ or compiled/")

        included = build_data["force_include"]
        for file in _project_files(root):
            included[str(file)] = f"{BUNDLE}/{file.relative_to(root).as_posix()}"
        for library in binaries.glob("native/*"):
            included[str(library)] = f"{BUNDLE}/{LIBRARY_FOLDER}/{library.name}"
        for module in binaries.glob("compiled/*/*"):
            included[str(module)] = f"{MODULES_FOLDER}/{module.parent.name}/{module.name}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._output.cleanup()

    def _compile_for_a_wheel(self, binaries: Path, build_data: dict[str, Any]) -> None:
        problems = self._compile(binaries / "native", binaries / "compiled")
        # pip shows no warning of a build that succeeds.
        if problems and os.environ.get(_LENIENT) != "1":
            sys.exit("\n".join([*problems, _WAYS_OUT]))
        platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        if any(binaries.glob("compiled/*/*")):
            build_data.update(pure_python=False, tag=f"cp311-abi3-{platform}")
        elif any(binaries.glob("native/*")):
            # The library uses no Python headers, so it is tied to the platform alone.
            build_data.update(pure_python=False, tag=f"py3-none-{platform}")

    def _compile(self, libraries: Path, modules: Path) -> list[str]:
        """Return why the one or the other can't be built."""
        env = os.environ | (_with_zig() if self._lacks_a_compiler() else {})
        scripts = {
            "The native library": ["addons/pings/native/build.py", "--output-dir", str(libraries)],
            "The engine's modules": ["tools/compile.py", "--into", str(modules)],
        }
        problems = []
        for subject, script in scripts.items():
            command = [sys.executable, *script]
            run = subprocess.run(command, cwd=self.root, env=env, capture_output=True, check=False)
            if run.returncode != 0:
                reason = run.stderr.decode(errors="replace").strip()
                problems.append(f"{subject} can't be built: {reason}")
        return problems

    def _lacks_a_compiler(self) -> bool:
        builder = runpy.run_path(str(Path(self.root, "addons/pings/native/build.py")))
        try:
            builder["find_compiler"]()
        except builder["BuildError"]:
            return not os.environ.get("CC")  # one that the user names is never swapped
        return False


def _with_zig() -> dict[str, str]:
    """Empty if pip was told to fetch no build dependency."""
    zig = importlib.util.find_spec("ziglang")
    if not zig or not zig.origin:
        return {}
    path = os.pathsep.join([str(Path(zig.origin).parent), os.environ.get("PATH", "")])
    return {"PATH": path, "CC": "zig cc -s -mcpu=baseline"}


def _project_files(root: Path) -> Iterator[Path]:
    yield root / "project.godot"
    for folder in ("addons/pings", "scenes"):
        for file in (root / folder).rglob("*"):
            is_local = not {".local", "__pycache__"}.isdisjoint(file.relative_to(root).parts)
            is_built = file.suffix == ".pack" or file.is_relative_to(root / LIBRARY_FOLDER)
            if file.is_file() and not is_local and not is_built:
                yield file
