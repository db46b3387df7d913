"""Find a Godot that can run Pings."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from pings_py.cli.errors import CommandError
from pings_py.export.target import SINGLE_ONLY

MINIMUM = (4, 6)

_NAMES = ("godot", "godot4", "Godot")
_FIX = "get Godot 4.6 from https://godotengine.org/download and set GODOT to its path"


def find_godot() -> Path:
    """The binary that GODOT names, or else the first one that can run Pings."""
    if named := os.environ.get("GODOT"):
        binary = shutil.which(named)
        if binary is None:
            raise CommandError(f"GODOT is {named}, which is not a program; {_FIX}")
        candidates = [binary]
    else:
        # The last is where tools/get-godot puts it.
        names = [*_NAMES, str(cache_folder() / "godot/usr/bin/godot")]
        candidates = [binary for name in names if (binary := shutil.which(name))]

    problem = "Godot is not on PATH"
    for binary in candidates:
        path = Path(binary).absolute()
        version = godot_version(path)
        if not version:
            problem = f"{path} doesn't run as Godot"
        elif tuple(map(int, version.split(".")[:2])) < MINIMUM:
            problem = f"{path} is Godot {version}"
        elif "double" in version.split("."):
            problem = f"{path} is a double-precision Godot, and {SINGLE_ONLY}"
        else:
            return path
    raise CommandError(f"{problem}; {_FIX}")


def godot_version(binary: Path) -> str | None:
    try:
        output = subprocess.run(
            [binary, "--version"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=60,
            check=False,
        ).stdout
    except (OSError, subprocess.TimeoutExpired):
        return None
    match = re.search(rb"^\d+\.\d+\.\S+", output, re.MULTILINE)
    return match[0].decode(errors="replace") if match else None


def cache_folder() -> Path:
    base = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    return Path(base or Path.home() / ".cache").absolute() / "godot-pings"
