"""conda-forge's Emscripten, which builds the compiled modules and the templates for the web."""

import functools
import os
from pathlib import Path

from pings_py.cli.godot import cache_folder
from pings_py.compiled.names import this_platform
from tools import downloads
from tools.programs import ToolError

_VERSION = downloads.version("emscripten", "emscripten")
_PREFIX = cache_folder() / f"emscripten-{_VERSION}"

HEADERS = _PREFIX / f"lib/emscripten-{_VERSION}/cache/sysroot/include"


@functools.cache
def programs() -> Path:
    """The folder of emcc, clang, scons and zstd. The first time, this installs them."""
    if this_platform() != "linux-x86_64":
        raise ToolError("building for the web needs Linux on x86-64")
    downloads.install("emscripten", _PREFIX)
    return _PREFIX / "bin"


def variables() -> dict[str, str]:
    # emcc starts once for each file, and without its bytecode takes twice as long to.
    return {"PATH": f"{programs()}{os.pathsep}{os.environ['PATH']}", "PYTHONDONTWRITEBYTECODE": ""}
