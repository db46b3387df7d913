"""Debian 13's Wine with a Windows Python, in a private folder: no root, and older systems too."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from tools import downloads
from tools.godot_builds.debian import DebianFile
from tools.godot_builds.windows import FOLDER
from tools.programs import run

# Only what programs with no window need.
_PACKAGES = (
    DebianFile(
        "w/wine/wine64_10.0~repack-6_amd64.deb",
        "4cdf8319d873c13210815c1aac18859a56ea21b0b2d35a3388dab881464ed488",
    ),
    DebianFile(
        "w/wine/libwine_10.0~repack-6_amd64.deb",
        "702c99d2fbaef2a4966667e0cdabd477ed1754c1b3b5d4476606eaf5fd6e1444",
    ),
    DebianFile(
        "libz/libz-mingw-w64/libz-mingw-w64_1.3.1+dfsg-2_all.deb",
        "c4e6d6bfabe8b6d12c797736a3d762d83513b49f488d1aaf61d4526387a2dd3e",
    ),
    DebianFile(
        "g/glibc/libc6_2.41-12+deb13u5_amd64.deb",
        "b59b0625cd1a791375d40dab23a4d5d3d0641e3d0a773501becdc3725b7f99cf",
    ),
    DebianFile(
        "libu/libunwind/libunwind8_1.8.1-0.1_amd64.deb",
        "db21a86dd05c93413f0ef36282a9c64d32410d240f332273a53be1408bec1f62",
    ),
    DebianFile(
        "p/patchelf/patchelf_0.18.0-1.4_amd64.deb",
        "1d39a7973504a4a5eb4101293cca142b83055a5a0f94e1d4286ded2563289b92",
    ),
)
_ROOT = FOLDER / "wine"
_LIBRARIES = _ROOT / "usr/lib/x86_64-linux-gnu"
WINE = _ROOT / "usr/lib/wine/wine64"
SERVER = _ROOT / "usr/lib/wine/wineserver"
PYTHON = _ROOT / "python/python.exe"
VARIABLES = {
    "WINEPREFIX": str(_ROOT / "prefix"),
    "WINEDEBUG": "-all",
    # Those that are off would download things, add to the desktop's menus, or slow every `stat`.
    "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml,winemenubuilder.exe,winedevice.exe=",
    "LC_ALL": "C.UTF-8",
}

_PLATFORM = "windows-x86_64"
_STAMP = _ROOT / "installed-from"


@contextmanager
def running() -> Iterator[None]:
    """Keeps Wine's server up, which spares each program a boot, and ends all that it still runs."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    pins = repr([_PACKAGES, downloads.PINS[_PLATFORM], downloads.PINS["wine"]])
    with FileLock(FOLDER / "wine.lock"):
        if not _STAMP.exists() or _STAMP.read_text() != pins:
            _install()
            _STAMP.write_text(pins)
        _run(SERVER, "--persistent")
        try:
            _run(WINE, "wineboot")
            yield
        finally:
            _run(SERVER, "--kill")


def windows_path(path: Path) -> str:
    return f"Z:{path.absolute()}".replace("/", "\\")


def _run(*command: str | Path) -> None:
    # Shown, since Wine's lasting processes would hold a pipe open.
    run(*command, env=VARIABLES, is_shown=True)


def _install() -> None:
    shutil.rmtree(_ROOT, ignore_errors=True)
    _unpack()
    _install_python()
    _run(WINE, "wineboot", "--init")
    _run(SERVER, "--wait")
    # Wine's own C runtime lacks functions that numpy calls. Windows comes with this one.
    shutil.copy(PYTHON.with_name("ucrtbase.dll"), _ROOT / "prefix/drive_c/windows/system32")


def _install_python() -> None:
    """What the pack is cut from, whole, with pytest."""
    for table in (_PLATFORM, "wine"):
        for package in downloads.conda_packages(table):
            shutil.copytree(package, PYTHON.parent, dirs_exist_ok=True)
        for wheel in downloads.wheels(table):
            shutil.copytree(wheel, PYTHON.parent / "Lib/site-packages", dirs_exist_ok=True)


def _unpack() -> None:
    for package in _PACKAGES:
        package.unpack(_ROOT)
    # The package's install script does the same: this mark makes a library one of Wine's own.
    zlib = bytearray((_ROOT / "usr/x86_64-w64-mingw32/lib/zlib1.dll").read_bytes())
    zlib[64:96] = b"Wine builtin DLL".ljust(32, b"\0")
    (_LIBRARIES / "wine/x86_64-windows/zlib1.dll").write_bytes(zlib)
    # Debian's script and layout hold only for a Wine in /usr.
    SERVER.with_name("wineserver64").replace(SERVER)
    (_ROOT / "usr/share/wine/wine").symlink_to(".")
    loader = _LIBRARIES / "ld-linux-x86-64.so.2"
    patchelf: list[str | Path] = [loader, "--library-path", _LIBRARIES, _ROOT / "usr/bin/patchelf"]
    for program in (WINE, SERVER):
        run(*patchelf, "--set-interpreter", loader, program)
        run(*patchelf, "--force-rpath", "--set-rpath", _LIBRARIES, program)
