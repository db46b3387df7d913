"""Test the Windows zip under Wine: the engine, the addon's suites, and exported demos."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from pings_py import __version__
from tools.godot_builds import wine
from tools.godot_builds.windows import build_godot
from tools.programs import ToolError, run

ROOT = Path(__file__).resolve().parents[1]
PLATFORM = "windows-x86_64"

_PYTEST = ("-m", "pytest", "-n", "auto", "--maxprocesses", "2")
_NO_TESTS = 5
# That Godot is built without these.
_NEED_NAVIGATION = ("regions", "grid_maps", "csg_house", "search", "overlay")
_NEED_FONTS = ("labels",)


def test_engine(addon: Path, arguments: list[str]) -> int:
    """With a Windows Python, in a copy of the checkout that has the zip's compiled modules."""
    with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(addon) as archive:
        checkout = Path(scratch, "Zoë's checkout")
        local = shutil.ignore_patterns(".*_cache", ".git", ".venv", ".godot", "build", "dist")
        shutil.copytree(ROOT, checkout, ignore=local)
        archive.extractall(scratch, [name for name in archive.namelist() if "/compiled/" in name])
        compiled = Path(scratch, "addons/pings/engine/pings_py/compiled", PLATFORM)
        shutil.copytree(compiled, checkout / "pings_py/compiled" / PLATFORM, dirs_exist_ok=True)
        env = os.environ | wine.VARIABLES | {"PYTHONPATH": wine.windows_path(checkout)}
        # The package isn't installed there, so pytest doesn't find its plugin by itself.
        env |= {"PYTEST_PLUGINS": "pings_py.trace.pytest_plugin", "PYTHONDONTWRITEBYTECODE": ""}
        command = [str(wine.WINE), str(wine.PYTHON), *_PYTEST, "-m", "engine", *arguments]
        return subprocess.run(command, cwd=checkout, env=env, check=False).returncode


def test_godot(addon: Path, arguments: list[str]) -> int:
    """From this Python, which starts the Windows Godot."""
    build_godot()
    found = ROOT.glob("tests/**/test_*.gd")
    left_out = {f"test_{name}.gd" for name in (*_NEED_NAVIGATION, *_NEED_FONTS)}
    suites = sorted(str(each) for each in found if each.name not in left_out)
    command = [sys.executable, *_PYTEST, f"--wine={addon}", "tests/windows", *suites, *arguments]
    return subprocess.run(command, cwd=ROOT, check=False).returncode


def build_zip() -> Path:
    folder = ROOT / "build/windows"
    run(sys.executable, ROOT / "tools/package.py", PLATFORM, "--output", folder, is_shown=True)
    return folder / f"pings-{__version__}-{PLATFORM}.zip"


def main() -> int:
    parts = {"engine": test_engine, "godot": test_godot}
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Other arguments go to pytest.", allow_abbrev=False
    )
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--zip", type=Path, help="one that is already built")
    options, arguments = parser.parse_known_args()
    chosen = [parts[options.only]] if options.only else list(parts.values())
    try:
        addon = options.zip.absolute() if options.zip else build_zip()
        with wine.running():
            codes = {part(addon, arguments) for part in chosen}
    except ToolError as error:
        sys.exit(f"windows.py: {error}")
    # `-k` may choose nothing of one part. A signal gives a negative code.
    return max(codes - {_NO_TESTS} or codes, key=abs)


if __name__ == "__main__":
    sys.exit(main())
