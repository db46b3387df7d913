"""A runtime pack: one file with all that a game for one platform runs on.

It is a zip. A desktop's holds `base/`, which every game gets, and `extras/NAME/`, which are laid
over that for a game that needs them. `pack.json` describes it. tools/packs makes them.
"""

import json
import zipfile
import zlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pings_py import __version__
from pings_py.export.target import ExportError

FOLDER = Path("addons/pings/packs")
FORMAT = 1
MANIFEST = "pack.json"

_RUN_BITS = 0o111


def pack_name(platform: str) -> str:
    return f"pings-{__version__}-{platform}.pack"


def how_to_get(platform: str) -> str:
    return f"add {pack_name(platform)}, from Pings' release, to {FOLDER.as_posix()}/"


def find_pack(project: Path, platform: str) -> Path:
    file = project / FOLDER / pack_name(platform)
    if not file.is_file():
        raise ExportError(f"there is no runtime pack for {platform}; {how_to_get(platform)}")
    return file


class Pack:
    def __init__(self, file: Path) -> None:
        self.file = file
        with self._opened() as archive:
            facts = json.loads(archive.read(MANIFEST))
            self.platform: str = facts["platform"]
            if (facts["format"], facts["pings"]) != (FORMAT, __version__):
                advice = how_to_get(self.platform)
                raise ExportError(f"{file} is a pack of Pings {facts['pings']}; {advice}")
            self.python: str = facts["python"]
            self.numpy: str = facts["numpy"]
            self.modules = frozenset[str](facts["modules"])
            """Each top-level name that can be imported, given the extras."""
            self.extras = dict[str, list[str]](facts["extras"])
            """The dotted names that need each, and with them all below those."""
            self._exempt: list[str] = facts["exempt"]

    def extras_for(self, names: Iterable[str]) -> list[str]:
        """`names` are dotted, such as "ssl" or "numpy.linalg.inv"."""
        needy = [name for name in names if not _is_among(name, self._exempt)]
        return [
            extra
            for extra, users in self.extras.items()
            if any(_is_among(name, users) for name in needy)
        ]

    def read(self, name: str) -> bytes:
        with self._opened() as archive:
            return archive.read(name)

    def unpack(self, folder: Path, extras: Collection[str] = ()) -> None:
        layers = ["base/", *(f"extras/{name}/" for name in self.extras if name in extras)]
        with self._opened() as archive:
            entries = {
                entry.filename.removeprefix(layer): entry
                for layer in layers
                for entry in archive.infolist()
                if entry.filename.startswith(layer) and not entry.is_dir()
            }
            for name, entry in entries.items():
                file = folder / _inside(name)
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(archive.read(entry))
                if entry.external_attr >> 16 & _RUN_BITS:
                    file.chmod(0o755)

    @contextmanager
    def _opened(self) -> Iterator[zipfile.ZipFile]:
        try:
            with zipfile.ZipFile(self.file) as archive:
                yield archive
        except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError) as error:
            advice = "get it again from Pings' release"
            raise ExportError(f"{self.file} is damaged ({error}); {advice}") from error


def _is_among(name: str, families: Iterable[str]) -> bool:
    return any(f"{name}.".startswith(f"{family}.") for family in families)


def _inside(name: str) -> str:
    """The same as in pack_archive.gd, since the addon unpacks before it has a Python."""
    if name.startswith("/") or ".." in name.split("/") or "\\" in name or ":" in name:
        raise ValueError(f"{name} leads out of the pack")
    return name
