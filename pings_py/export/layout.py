"""Where the parts of a bundle lie in its folder, and what it holds."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from pings_py.export.target import Target


class Layout:
    """Python's own layout, which macOS binaries count on. Windows wants its DLLs in one folder."""

    def __init__(self, system: str, version: str) -> None:
        is_windows = system == "windows"
        self.executable = Path("python.exe" if is_windows else "bin/python3")
        self.path_file = Path("python._pth" if is_windows else "bin/python3._pth")
        self.libraries = Path("" if is_windows else "lib")
        self.sources = Path(f"lib/python{version}")
        self.archive = Path("lib/standard.zip")
        self.extensions = Path() if is_windows else self.sources / "lib-dynload"
        self.packages = self.sources / "site-packages"


@dataclass(frozen=True)
class Contents:
    target: Target  # narrowed to the processors that all its binaries have
    modules: Collection[str]  # the top-level ones
    warnings: list[str]
    extras: Collection[str] = ()  # the parts of a pack that came for the game's imports


def files_in(folder: Path) -> list[Path]:
    return sorted(file for file in folder.rglob("*") if file.is_file())


def binaries_in(folder: Path, magic: bytes | tuple[bytes, ...]) -> list[Path]:
    """The game's own files are data, whatever they start with."""

    def is_one(file: Path) -> bool:
        with file.open("rb") as stream:
            return stream.read(8).startswith(magic)

    files = files_in(folder)
    return [file for file in files if not file.is_relative_to(folder / "game") and is_one(file)]
