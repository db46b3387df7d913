"""Toolchains for every platform: Zig, with each platform's own Python and numpy headers."""

import re
import shutil
import sys
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

from tools.compiler import NoToolchainError
from tools.compiler.natives import ROOT
from tools.compiler.sources import run
from tools.compiler.toolchain import Toolchain

ZIG = [sys.executable, "-m", "ziglang"]
_HEADERS = ROOT / "build/headers"
_PYTHON = "3.11"


@dataclass(frozen=True)
class Platform:
    """What Zig, conda-forge and numpy's wheels each call it."""

    zig: str
    conda: str
    wheel: str


# The glibc is the oldest that Godot 4.6 runs on. Windows has one set of Python headers.
PLATFORMS = {
    "linux-x86_64": Platform("x86_64-linux-gnu.2.28", "linux-64", "manylinux_2_28_x86_64"),
    "linux-arm64": Platform("aarch64-linux-gnu.2.28", "linux-aarch64", "manylinux_2_28_aarch64"),
    "windows-x86_64": Platform("x86_64-windows-gnu", "win-64", "win_amd64"),
    "windows-arm64": Platform("aarch64-windows-gnu", "win-64", "win_arm64"),
    "macos-x86_64": Platform("x86_64-macos.10.13", "osx-64", "macosx_14_0_x86_64"),
    "macos-arm64": Platform("aarch64-macos.11.0", "osx-arm64", "macosx_14_0_arm64"),
}


def zig_cc(platform: str) -> list[str]:
    return [*ZIG, "cc", "-s", "-target", PLATFORMS[platform].zig]


def toolchain_for(platform: str) -> Toolchain:
    """The first time, this downloads the headers."""
    folder = _HEADERS / platform
    if not folder.is_dir():
        _HEADERS.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=_HEADERS) as scratch:
            _fetch_python(platform, Path(scratch))
            _fetch_numpy(platform, Path(scratch))
            Path(scratch, "include").rename(folder)
    library = folder / "python3.lib" if platform.startswith("windows") else None
    return Toolchain(platform, zig_cc(platform), [folder], library)


def _fetch_python(platform: str, scratch: Path) -> None:
    if not shutil.which("micromamba"):
        raise NoToolchainError("micromamba is needed, to fetch Python's headers from conda-forge")
    prefix = scratch / "python"
    create = ["micromamba", "create", "-q", "-y", "--no-deps", "-p", str(prefix)]
    source = ["--override-channels", "-c", "conda-forge", "--platform", PLATFORMS[platform].conda]
    run([*create, *source, f"python={_PYTHON}"], scratch)
    shutil.copytree(next(prefix.glob("include/**/Python.h")).parent, scratch / "include")
    if platform.startswith("windows"):
        _make_import_library(prefix / "python3.dll", platform, scratch / "include")


def _make_import_library(stable_abi: Path, platform: str, folder: Path) -> None:
    """conda-forge has no Python 3.11 for arm64, but the names are the same on each processor."""
    forwarded = re.findall(rb"\0python3\d+\.(_?Py\w+)(?=\0)", stable_abi.read_bytes())
    (folder / "python3.def").write_bytes(b"\n".join([b"LIBRARY python3.dll\nEXPORTS", *forwarded]))
    machine = "arm64" if platform.endswith("arm64") else "i386:x86-64"
    run([*ZIG, "dlltool", "-m", machine, "-d", "python3.def", "-l", "python3.lib"], folder)


def _fetch_numpy(platform: str, scratch: Path) -> None:
    download = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "--only-binary=:all:"]
    wheel = ["--platform", PLATFORMS[platform].wheel, "--python-version", _PYTHON, "numpy==2.*"]
    run([*download, *wheel], scratch)
    with zipfile.ZipFile(next(scratch.glob("numpy-*.whl"))) as archive:
        archive.extractall(scratch, [name for name in archive.namelist() if "/include/" in name])
    (scratch / "numpy/_core/include/numpy").rename(scratch / "include/numpy")
