"""conda-forge's Emscripten, which builds the compiled modules and the template for the web."""

import os
from pathlib import Path

from filelock import FileLock

from pings_py.cli.godot import cache_folder
from tools.godot_builds.debian import run

_VERSION = "4.0.9"
_PACKAGES = (f"emscripten={_VERSION}", "clang=21.1.8", "scons=4.10.1", "python=3.14")
_PREFIX = cache_folder() / f"emscripten-{_VERSION}"

HEADERS = _PREFIX / f"lib/emscripten-{_VERSION}/cache/sysroot/include"


def programs() -> Path:
    """The folder of emcc, clang and scons. The first time, this installs them."""
    with FileLock(f"{_PREFIX}.lock"):
        if not (_PREFIX / "bin/emcc").exists():
            create = ["micromamba", "create", "-q", "-y", "-p", str(_PREFIX)]
            run(*create, "--override-channels", "-c", "conda-forge", *_PACKAGES)
    return _PREFIX / "bin"


def environment() -> dict[str, str]:
    # emcc starts once for each file, and without its bytecode takes twice as long to.
    path = f"{programs()}{os.pathsep}{os.environ['PATH']}"
    return os.environ | {"PATH": path, "PYTHONDONTWRITEBYTECODE": ""}
