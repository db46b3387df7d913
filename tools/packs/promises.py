"""What the docs say of every pack. One that breaks any of it is not written."""

import os
from pathlib import Path

from pings_py.cli.godot import cache_folder
from pings_py.export import macho
from pings_py.export.elf import Elf
from tools.compiler import cross
from tools.packs import Files, PackError
from tools.packs.archive import is_binary

MOST_BYTES = 34_000_000
"""An export adds at most 35 MB, and the addon's scripts are part of that."""


def check_size(platform: str, base: Files) -> None:
    size = sum(map(len, base.values()))
    print(f"A game for {platform} gets {size / 1e6:.1f} MB", flush=True)
    if size > MOST_BYTES:
        raise PackError(f"that is more than {MOST_BYTES / 1e6:.0f} MB; make more of it an extra")


def check_files(platform: str, files: Files) -> None:
    private = [os.fsencode(path) + b"/" for path in (cache_folder(), Path(__file__).parents[2])]
    for name, content in files.items():
        if any(path in content for path in private):
            raise PackError(f"{name} holds a path of this machine")
        if is_binary(name) and (system := _too_new(platform, content)):
            raise PackError(f"{name} needs {system}, which is newer than Godot needs")


def _too_new(platform: str, binary: bytes) -> str:
    system, _, architecture = platform.partition("-")
    if system == "linux":
        name, needed, allowed = "glibc", Elf(binary).oldest_glibc, cross.GLIBC
    elif system == "macos":
        needed = macho.oldest_macos(macho.thinned(binary, [architecture]))
        name, allowed = "macOS", cross.MACOS[architecture]
    else:
        return ""
    is_too_new = needed > tuple(map(int, allowed.split(".")))
    return f"{name} {'.'.join(map(str, needed))}" if is_too_new else ""
