"""Embed and export with several Pythons, each in a fresh environment, and print a table."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from tools.downloads import conda_create
from tools.programs import ToolError, run

ROOT = Path(__file__).resolve().parents[1]
TESTS = "tests/export/test_exported_game.py"

_VERSIONS = "import numpy, sys; print('Python', sys.version.split()[0], 'numpy', numpy.__version__)"


def venv_from(python: Path, folder: Path) -> Path:
    run(python, "-m", "venv", folder)
    return _with_numpy(folder)


def from_conda_forge(python: str, folder: Path) -> Path:
    conda_create(folder, *python.split(), "pip")
    return _with_numpy(folder)


def _with_numpy(folder: Path) -> Path:
    run(folder / "bin/python", "-m", "pip", "install", "-q", "numpy")
    return folder / "bin/python"


def at_hand() -> Iterator[tuple[str, Callable[[Path], Path]]]:
    yield "a venv of this Python", partial(venv_from, Path(sys.executable))
    if (system := Path("/usr/bin/python3")).exists():
        yield "a venv of the system's", partial(venv_from, system)
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv", "versions")
    if versions := sorted(pyenv.glob("3.1[1-9].*")):
        yield "a venv of pyenv's newest", partial(venv_from, versions[-1] / "bin/python")
    yield "conda-forge's 3.11", partial(from_conda_forge, "python=3.11")
    # Its 3.15 has no libpython yet, so that one can't be embedded.
    yield "conda-forge's 3.14", partial(from_conda_forge, "python=3.14 libpython")


def try_out(make: Callable[[Path], Path]) -> tuple[bool, str]:
    with tempfile.TemporaryDirectory() as folder:
        try:
            python = make(Path(folder, "python"))
            versions = run(python, "-c", _VERSIONS)
        except (OSError, ToolError) as error:
            return False, str(error)
        env = os.environ | {"PINGS_TEST_PYTHON": str(python), "CI": "true"}
        command = [sys.executable, "-m", "pytest", "-q", "-s", TESTS, f"--basetemp={folder}/tests"]
        return subprocess.run(command, cwd=ROOT, env=env, check=False).returncode == 0, versions


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pythons", nargs="*", help="interpreters with numpy; default: all at hand")
    named = [Path(shutil.which(name) or name).absolute() for name in parser.parse_args().pythons]
    makers = [(str(path), partial(lambda path, _: path, path)) for path in named] or at_hand()
    rows = []
    for name, make in makers:
        print(f"== {name}", flush=True)
        rows.append((name, *try_out(make)))
    for name, passed, versions in rows:
        print(f"{'ok' if passed else 'FAIL':6}{name:26} {versions}")
    return 0 if all(passed for _, passed, _ in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
