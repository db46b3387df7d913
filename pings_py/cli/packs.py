"""The runtime packs that a game holds, and what is wrong with each."""

import json
import zipfile
import zlib
from pathlib import Path
from typing import NamedTuple

from pings_py import __version__
from pings_py.export.pack import FOLDER, MANIFEST, how_to_get, pack_name


class Held(NamedTuple):
    name: str
    problem: str = ""
    fix: str = ""


def packs_in(game: Path) -> list[Held]:
    return [_examine(file) for file in sorted((game / FOLDER).glob("*.pack"))]


def _examine(file: Path) -> Held:
    try:
        with zipfile.ZipFile(file) as archive:
            facts = json.loads(archive.read(MANIFEST))
            version, platform = facts["pings"], facts["platform"]
            is_whole = archive.testzip() is None
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, KeyError, TypeError, ValueError):
        is_whole = False
    if not is_whole:
        return Held(file.name, f"{file.name} is damaged", "get it again from Pings' release")
    wanted = pack_name(platform)
    if version != __version__:
        fix = "delete it" + ("" if _has_other(file, wanted) else f", and {how_to_get(platform)}")
        return Held(file.name, f"{file.name} is for Pings {version}", fix)
    if file.name != wanted:
        return Held(file.name, f"{file.name} has been renamed", f"call it {wanted}")
    return Held(file.name)


def _has_other(file: Path, name: str) -> bool:
    return file.name != name and file.with_name(name).is_file()
