"""Which modules are compiled, and where their binaries lie. The build reads this file too."""

import functools
import os
import re
import sys
import sysconfig
import zlib
from collections.abc import Container, Iterator
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

import numpy as np

PACKAGE = Path(__file__).parents[1]
FOLDER = PACKAGE / "compiled"
"""Holds a folder of binaries for each platform."""
TYPES = PACKAGE / "protocol/typed.pxd"
SHARED = "pings_py.compiled.shared"
"""The module with what Cython would otherwise repeat in each of the others. It has no source."""

_HOT = re.compile(rb"\nfrom (\.|pings_py\.)[.\w]*typed import ")
_STANDARD_ABI = re.compile(r"\.(cpython-|cp)3\d+d?-")


def obstacle() -> str:
    """Why this Python can use no compiled module; empty if it can."""
    if sys.maxsize < 2**32 and sys.platform != "emscripten":
        return "this Python is a 32-bit one"
    if not any(map(_STANDARD_ABI.match, EXTENSION_SUFFIXES)):
        return "this Python is free-threaded, or is not CPython"
    if int(np.__version__.partition(".")[0]) > 2:
        return f"numpy {np.__version__} is too new"
    return ""


def this_platform() -> str:
    """Such as "linux-x86_64", "windows-arm64", "macos-arm64" or "web-wasm32"."""
    if sys.platform == "win32":
        # The machine's own name would mislead an emulated Python.
        system, machine = "windows", sysconfig.get_platform().removeprefix("win-")
    else:
        system = {"darwin": "macos", "emscripten": "web"}.get(sys.platform, sys.platform)
        machine = os.uname().machine
    return f"{system}-{machine.replace('amd64', 'x86_64').replace('aarch64', 'arm64')}"


def source_file(module: str) -> Path:
    return PACKAGE.parent.joinpath(*module.split(".")).with_suffix(".py")


def hot_modules() -> dict[str, Path]:
    """The source of each module that is to be compiled."""
    return {module: source_file(module) for module in sorted(hot_names())}


def hot_names(known: Container[str] = ()) -> Iterator[str]:
    """It reads all but the `known` ones, since every launch waits for this."""
    for folder, _, files in os.walk(PACKAGE):
        package = PACKAGE.name + folder.removeprefix(str(PACKAGE)).replace(os.sep, ".")
        for file in (file for file in files if file.endswith(".py")):
            module = f"{package}.{file.removesuffix('.py')}"
            if module in known or _HOT.search(b"\n" + Path(folder, file).read_bytes()):
                yield module


def file_name(module: str, platform: str) -> str:
    """It holds a digest of the source, so that an edit is never hidden by an older build."""
    source = b"" if module == SHARED else source_file(module).read_bytes()
    # Git may change line ends on checkout, which is no edit.
    digest = zlib.crc32((source + _types()).replace(b"\r\n", b"\n"))
    return f"{module}-{digest:08x}.{'pyd' if platform.startswith('windows') else 'so'}"


@functools.cache
def _types() -> bytes:
    return TYPES.read_bytes()


def is_binary(file: Path) -> bool:
    """Whether a file of the package is one of them, for whatever platform."""
    return file.parent.parent.name == FOLDER.name and file.suffix in (".so", ".pyd")


def binaries(platform: str) -> dict[Path, str]:
    """The module of each binary that there is for a platform, however old."""
    files = sorted(FOLDER.glob(f"{platform}/pings_py.*-*"))
    return {file: file.name.partition("-")[0] for file in files}
