"""Whether the files that a level was made from are still as they were."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

_RES = "res://"


def way_to_project(level: Path, project: Path) -> str:
    """Empty inside the project, so that the bytes don't depend on the folder there."""
    folder, project = level.resolve().parent, project.resolve()
    if folder.is_relative_to(project):
        return ""
    on_one_drive = folder.drive == project.drive
    return Path(os.path.relpath(project, folder) if on_one_drive else project).as_posix()


def digests(project: Path, res_paths: Iterable[str]) -> dict[str, str]:
    return {path: digest for path in sorted(res_paths) if (digest := _digest(project, path))}


def changed_sources(level: Path, way: str, sources: dict[str, str]) -> list[str]:
    """None if the level has been moved away from its project."""
    folder = level.resolve().parent
    for project in (folder / way, *folder.parents):
        if (project / "project.godot").is_file():
            now = digests(project, sources)
            # A game that has only the same addons is another game.
            if any(not path.startswith(_RES + "addons/") for path in now) or now == sources:
                return [path for path in sources if _has_changed(path, sources[path], now)]
    return []


def _has_changed(path: str, digest: str, now: dict[str, str]) -> bool:
    """Some teams keep no `.import` files in version control."""
    return now.get(path, digest if path.endswith(".import") else "") != digest


def _digest(project: Path, res_path: str) -> str:
    """Empty if there is no such file."""
    file = project / res_path.removeprefix(_RES)
    if not file.is_file():
        return ""
    # A checkout may have either line end, and editors and commit hooks tidy a file's end.
    content = file.read_bytes().replace(b"\r\n", b"\n").rstrip()
    if file.suffix == ".import":
        content = content.partition(b"[params]")[2]  # The rest differs between machines.
    return hashlib.sha256(content).hexdigest()[:16]
