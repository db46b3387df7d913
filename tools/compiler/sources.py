"""The hot modules, and the C that Cython makes of each."""

import re
import runpy
import subprocess
import sys
from pathlib import Path

from tools.compiler import CompileError
from tools.compiler.translation import translate

ROOT = Path(__file__).resolve().parents[2]
# Importing it would import the whole engine, and with it the binaries that are to be replaced.
NAMES = runpy.run_path(str(ROOT / "pings_py/compiled/names.py"))
SHARED: str = NAMES["SHARED"]
_TYPES: Path = NAMES["TYPES"]
_CYTHON = [sys.executable, "-P", str(Path(__file__).with_name("run_cython.py"))]
_OPTIONS = ["-3", "-X", "infer_types=True,auto_pickle=False,initializedcheck=False"]


def hot_modules() -> dict[str, Path]:
    files = filter(NAMES["is_hot"], sorted(ROOT.glob("pings_py/**/*.py")))
    return {".".join(file.relative_to(ROOT).with_suffix("").parts): file for file in files}


def write_c(module: str, source: Path | None, output: Path) -> None:
    """`output` lies in a folder of its own. Only the shared module has no source."""
    command = [*_CYTHON, *_OPTIONS, "--module-name", module]
    if source is None:
        run([*command, "--generate-shared", output.name], output.parent)
        return
    # Tracebacks name the file as Cython is given it.
    name = Path(*module.split(".")).with_suffix(".py")
    views = set(re.findall(r"\[::1\] (\w+)$", _TYPES.read_text("utf-8"), re.MULTILINE))
    try:
        text = translate(source.read_text("utf-8"), views)
    except (CompileError, SyntaxError) as error:
        raise CompileError(f"{name}: {error}") from error
    (output.parent / name).parent.mkdir(parents=True, exist_ok=True)
    (output.parent / name).write_text(text, "utf-8")
    (output.parent / _TYPES.name).write_bytes(_TYPES.read_bytes())
    command += ["--shared", SHARED, "-I", ".", "-o", output.name, str(name)]
    remarks = run(command, output.parent).splitlines()
    if slow := [line for line in remarks if "Index should be typed" in line]:
        raise CompileError("\n".join(slow))


def run(command: list[str], folder: Path) -> str:
    result = subprocess.run(
        command, cwd=folder, capture_output=True, text=True, errors="replace", check=False
    )
    output = f"{result.stdout}{result.stderr}".strip()
    if result.returncode != 0:
        raise CompileError(output or f"{command[0]} failed")
    return output
