"""Toolchains for every platform: Zig, with each platform's own Python and numpy headers."""

import re
from pathlib import Path

from pings_py.compiled.names import this_platform
from tools import downloads
from tools.compiler.toolchain import Toolchain
from tools.programs import run

# The oldest systems that Godot 4.6 runs on.
GLIBC = "2.28"
MACOS = {"x86_64": "10.13", "arm64": "11.0"}
PLATFORMS = {
    "linux-x86_64": f"x86_64-linux-gnu.{GLIBC}",
    "linux-arm64": f"aarch64-linux-gnu.{GLIBC}",
    "windows-x86_64": "x86_64-windows-gnu",
    "windows-arm64": "aarch64-windows-gnu",
    "macos-x86_64": f"x86_64-macos.{MACOS['x86_64']}",
    "macos-arm64": f"aarch64-macos.{MACOS['arm64']}",
}
"""What Zig calls each."""


def zig_cc(platform: str) -> list[str]:
    return [_zig(), "cc", "-s", "-target", PLATFORMS[platform]]


def toolchain_for(platform: str) -> Toolchain:
    is_windows = platform.startswith("windows")
    # conda-forge has no such Python for arm64, but Windows has one set of headers and of names.
    python = downloads.package("windows-x86_64" if is_windows else platform, "python")
    headers = [
        next(python.glob("include/**/Python.h")).parent,
        downloads.package(platform, "numpy") / "numpy/_core/include",
    ]
    library = _import_library(python / "python3.dll", platform) if is_windows else None
    return Toolchain(platform, [*zig_cc(platform), *_smaller(platform)], headers, library)


def _smaller(platform: str) -> list[str]:
    """Code that runs once is made small. Linux needs no tables to unwind what never throws."""
    flags = ["-DCYTHON_SMALL_CODE=__attribute__((cold,minsize))"]
    if platform.startswith("linux"):
        flags += ["-fno-asynchronous-unwind-tables", "-fno-unwind-tables", "-fomit-frame-pointer"]
    if platform.startswith("macos"):
        flags += ["-Wl,-dead_strip", "-Wl,-x"]  # There, -s leaves the local symbols in.
    if platform == "windows-x86_64":
        flags += ["-rtlib=none", str(Path(__file__).with_name("stack_probe.s"))]
    return flags


def _zig() -> str:
    return str(downloads.package(this_platform(), "ziglang") / "ziglang/zig")


def _import_library(stable_abi: Path, platform: str) -> Path:
    names = re.findall(rb"\0python3\d+\.(_?Py\w+)(?=\0)", stable_abi.read_bytes())
    machine = "arm64" if platform.endswith("arm64") else "i386:x86-64"
    library = stable_abi.with_name(f"python3-{platform}.lib")
    if not library.is_file():
        with downloads.drafted(library) as draft:
            listing = draft.with_name("python3.def")
            listing.write_bytes(b"\n".join([b"LIBRARY python3.dll\nEXPORTS", *names]))
            options = ["-m", machine, "-d", listing.name, "-l", draft.name]
            run(_zig(), "dlltool", *options, cwd=draft.parent)
    return library
