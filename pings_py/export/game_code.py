"""Which of a project's files Python needs in the exported game."""

import os
from fnmatch import fnmatchcase
from pathlib import Path

# What marks a folder that is no part of the game: Godot's rules, and Python's environments.
_MARKS_OF_OTHERS = (".gdignore", "project.godot", "pyvenv.cfg", "conda-meta", "python.exe")


def game_files(project: Path, extra: str, excluded: str) -> list[Path]:
    """Paths below the project. `extra` and `excluded` are filters, as in Godot's presets."""
    found = []
    for folder, folders, files in os.walk(project, followlinks=True):
        folders[:] = sorted(name for name in folders if _is_the_games(Path(folder, name), project))
        for name in sorted(files):
            file = Path(folder, name).relative_to(project)
            is_code = file.suffix == ".py" and not name.startswith(".")
            if (is_code or _matches(file, extra)) and not _matches(file, excluded):
                found.append(file)
    return found


def idle_filters(files: list[Path], extra: str) -> list[str]:
    """A warning for each filter in `extra` that has brought no file."""
    return [
        f'"{pattern}" in pings/extra_files matches no file. A filter is a path from res://, such '
        "as ai/*.json, and doesn't reach what the preset excludes or what lies under a .gdignore."
        for pattern in map(str.strip, extra.split(","))
        if pattern and not any(_matches(file, pattern) for file in files)
    ]


def _is_the_games(folder: Path, project: Path) -> bool:
    if folder.name.startswith(".") or folder.name == "__pycache__":
        return False
    if folder in (project / "addons/pings", project / "pings_py"):
        return False
    if folder.is_symlink() and folder.resolve() in [above.resolve() for above in folder.parents]:
        return False
    is_a_python = any(folder.glob("lib*/python3.*/os.py"))
    return not is_a_python and not any((folder / mark).exists() for mark in _MARKS_OF_OTHERS)


def _matches(file: Path, filters: str) -> bool:
    patterns = (text.strip().removeprefix("res://").lower() for text in filters.split(","))
    name = file.as_posix().lower()
    return any(fnmatchcase(name, pattern.replace("[", "[[]")) for pattern in patterns)
