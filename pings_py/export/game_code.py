"""Which of a project's files Python needs in the exported game, and what they will miss there."""

import ast
import os
import sys
import warnings
from collections.abc import Collection, Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from pings_py.export.modules import is_wanted
from pings_py.export.target import ExportError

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


def missing_imports(project: Path, files: list[Path], dropped: Collection[str]) -> list[str]:
    """A warning for each import that the exported game can't serve."""
    own = {part.removesuffix(".py") for file in files for part in file.parts}
    standard = {name for name in sys.stdlib_module_names if is_wanted(name)} - set(dropped)
    known = own | standard | {"numpy", "pings_py"}
    return [
        f"res://{file.as_posix()} imports {name}, which the exported game doesn't have."
        for file in files
        if file.suffix == ".py"
        for name in sorted(set(_imports(_parse(project, file))) - known)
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


def _parse(project: Path, file: Path) -> ast.Module:
    source = (project / file).read_bytes()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            compile(source, file.name, "exec", dont_inherit=True)  # finds more than the parser
            return ast.parse(source)
    except (SyntaxError, ValueError) as error:
        raise ExportError(
            f"res://{file.as_posix()} doesn't compile: {error}. "
            "Fix it, or name it in the preset's filter of files to exclude"
        ) from error


def _imports(node: ast.AST) -> Iterator[str]:
    """Those that aren't guarded by `try` or `if TYPE_CHECKING`."""
    if isinstance(node, ast.Import):
        yield from (alias.name.partition(".")[0] for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
        yield node.module.partition(".")[0]
    elif not _is_guard(node):
        for child in ast.iter_child_nodes(node):
            yield from _imports(child)


def _is_guard(node: ast.AST) -> bool:
    if isinstance(node, ast.If):
        return ast.unparse(node.test).endswith("TYPE_CHECKING")
    return isinstance(node, ast.Try) and bool(node.handlers)
