"""Find the Godot files that come with the package, and write files safely."""

import os
import shutil
from pathlib import Path

from pings_py.cli.errors import CommandError

ADDON = Path("addons/pings")
LOCAL = ".local"

_PACKAGE = Path(__file__).resolve().parents[1]
_BUNDLE = _PACKAGE / "godot_project"


def in_checkout() -> bool:
    return not _BUNDLE.is_dir()


def source_project() -> Path:
    """The Godot project with the addon and the demos: the checkout, or the wheel's copy."""
    project = _PACKAGE.parent if in_checkout() else _BUNDLE
    if not (project / ADDON).is_dir():
        raise CommandError(f"{_PACKAGE} came without the Godot addon; reinstall godot-pings")
    return project


def read_tree(folder: Path) -> dict[str, bytes]:
    """The files under a folder by relative path, without packs and what belongs to one machine."""
    return {
        file.relative_to(folder).as_posix(): file.read_bytes()
        for file in sorted(folder.rglob("*"))
        if {LOCAL, "__pycache__"}.isdisjoint(file.relative_to(folder).parts)
        and file.is_file()
        and file.suffix != ".pack"
    }


def write_atomically(path: Path, content: bytes) -> None:
    """Leave either the old file or the new one. An unchanged file isn't touched."""
    path = path.resolve()
    if path.is_file() and path.read_bytes() == content:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        draft.write_bytes(content)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
