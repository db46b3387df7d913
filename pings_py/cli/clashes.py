"""Find the names that both a game and the addon define. Godot can load only one of the two."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from pings_py.cli.files import ADDON, source_project
from pings_py.cli.project_file import ProjectFile
from pings_py.cli.terminal import as_text

_AUTOLOAD = "Pings"
_NATIVE_CLASS = "PingNative"
# Comments and strings are matched only to get past them.
_TOKEN = re.compile(
    r"""\#[^\n]*
    | (?P<quote>"{3}|'{3}|"|') (?:\\.|(?!(?P=quote)).)*+ (?P=quote)
    | \b(?P<keyword>class_name|class) (?:[ \t]|\\\n)+ (?P<name>\w+)""",
    re.VERBOSE | re.DOTALL,
)


def find_clashes(project: ProjectFile) -> list[str]:
    """A phrase for each, which names the game's definition and its place."""
    scripts = _scripts_in(source_project() / ADDON)
    classes = {name for file in scripts for word, name, _ in _classes(file) if word == "class_name"}
    classes.add(_NATIVE_CLASS)
    clashes = [
        f"the autoload {name} ({target.removeprefix('*')})"
        for name in sorted(classes)
        # Without the star it takes no global name.
        if (target := "".join(project.strings("autoload", name))).startswith("*")
    ]
    game = project.path.parent
    return clashes + [
        as_text(f"{keyword} {name} (res://{file.relative_to(game).as_posix()}, line {line})")
        for file in _scripts_in(game)
        for keyword, name, line in _classes(file)
        if name in classes or name == _AUTOLOAD
    ]


def _scripts_in(top: Path) -> Iterator[Path]:
    """Those that Godot sees, apart from an installed addon's."""
    visited = {(top / ADDON).resolve(), top.resolve()}
    for folder, folders, files in os.walk(top, followlinks=True):
        found, folders[:] = sorted(folders), []
        for name in found:
            below = Path(folder, name).resolve()
            if name[0] != "." and below not in visited and not _is_ignored(below):
                visited.add(below)
                folders.append(name)
        for name in sorted(files):
            if name.lower().endswith(".gd") and name[0] != "." and Path(folder, name).is_file():
                yield Path(folder, name)


def _is_ignored(folder: Path) -> bool:
    return any(os.access(folder / mark, os.F_OK) for mark in (".gdignore", "project.godot"))


def _classes(script: Path) -> Iterator[tuple[str, str, int]]:
    """The keyword, name and line of each. An inner class can't take a global name either."""
    source = script.read_text(encoding="utf-8-sig", errors="replace")
    line, counted = 1, 0
    for token in _TOKEN.finditer(source):
        if token["name"]:
            line += source.count("\n", counted, token.start())
            counted = token.start()
            yield token["keyword"], token["name"], line
