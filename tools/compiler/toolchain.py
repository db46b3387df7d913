"""A C compiler and the headers with which it makes modules for one platform."""

import runpy
import sys
import sysconfig
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from tools.compiler import NoToolchainError
from tools.compiler.natives import ROOT
from tools.compiler.sources import NAMES

# One binary serves every Python from 3.11 and every numpy from 1.26.
_DEFINES = ["-DPy_LIMITED_API=0x030B0000", "-DNPY_TARGET_VERSION=NPY_1_25_API_VERSION", "-DNDEBUG"]
# A fused multiply-add rounds once where Python rounds twice, so replays would differ.
_FLAGS = ["-O2", "-w", "-shared", "-ffp-contract=off", "-fwrapv", "-fno-math-errno"]
_SETTINGS = ("pyconfig.h", "patchlevel.h", "numpy/_numpyconfig.h")
_MICROSOFT_FLAGS = ["/nologo", "/O2", "/w", "/LD", "/MD", "/fp:strict"]


@dataclass(frozen=True)
class Toolchain:
    platform: str
    compiler: list[str]
    headers: list[Path]
    python_library: Path | None = None
    """Windows links a module to python3.dll. Elsewhere Python is found when the module loads."""

    def command(self, source: str, output: str) -> list[str]:
        inputs = [*_DEFINES, *(f"-I{folder}" for folder in self.headers), source]
        if Path(self.compiler[0]).stem.lower() in ("cl", "clang-cl"):
            assert self.python_library
            link = ["/link", f"/LIBPATH:{self.python_library.parent}"]
            return [*self.compiler, *_MICROSOFT_FLAGS, *inputs, f"/Fe{output}", *link]
        for_the_system = {
            "windows": ["-DMS_WIN64", str(self.python_library)],
            "macos": ["-fPIC", "-fvisibility=hidden", "-undefined", "dynamic_lookup"],
        }.get(self.platform.partition("-")[0], ["-fPIC", "-fvisibility=hidden", "-fno-plt"])
        return [*self.compiler, *_FLAGS, *inputs, *for_the_system, "-o", output]

    def identity(self) -> list[bytes]:
        """What sets its binaries apart. Where the headers lie doesn't: pip's differ each time."""
        settings = (folder / name for folder in self.headers for name in _SETTINGS)
        command = replace(self, headers=[]).command("", "")
        read = [*settings, *(Path(flag) for flag in self.compiler if flag.endswith(".s"))]
        return [repr(command).encode(), *(file.read_bytes() for file in read if file.exists())]


def this_machines() -> Toolchain:
    if obstacle := NAMES["obstacle"]():
        raise NoToolchainError(obstacle)
    native = runpy.run_path(str(ROOT / "addons/pings/native/build.py"))
    try:
        compiler = native["find_compiler"]()
    except native["BuildError"] as error:
        raise NoToolchainError(error) from error
    headers = Path(sysconfig.get_path("include"))
    if not (headers / "Python.h").is_file():
        raise NoToolchainError("Python's headers are missing: on Debian, install python3-dev")
    library = Path(sys.base_prefix, "libs/python3.lib") if sys.platform == "win32" else None
    return Toolchain(NAMES["this_platform"](), compiler, [headers, Path(np.get_include())], library)
