"""What Pings needs in a game: the addon, its plugin, its autoload and the path of a Python."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from pings_py.cli.addon_copy import copy_addon
from pings_py.cli.clashes import find_clashes
from pings_py.cli.errors import CommandError
from pings_py.cli.files import ADDON, LOCAL, source_project, write_atomically
from pings_py.cli.project_file import ProjectFile
from pings_py.export.target import SINGLE_ONLY

PYTHON_FILE = ADDON / LOCAL / "python.txt"

_ADDON_URL = f"res://{ADDON.as_posix()}/"
_PLUGIN = _ADDON_URL + "plugin.cfg"
_AUTOLOAD_SCRIPT = "runtime/pings.gd"


def find_game(path: Path) -> Path:
    """The folder of the Godot project that the user named."""
    folder = path.parent if path.name == "project.godot" else path
    if not folder.is_dir():
        raise CommandError(f"{folder} is not a folder")
    if not (folder / "project.godot").is_file():
        raise CommandError(f"{folder} has no project.godot; name the folder of a Godot project")
    return folder.resolve()


def install(game: Path) -> list[Path]:
    """Install or upgrade. Return the backups of the addon files that the user had edited."""
    # Whatever can be refused is refused before the first write.
    project = ProjectFile(game / "project.godot")
    if found := [f"{problem}; {fix}" for problem, fix in obstacles(project)]:
        raise CommandError("; also, ".join(found))
    if not _has_autoload(project):
        project.set("autoload", "Pings", f'"*{_ADDON_URL}{_AUTOLOAD_SCRIPT}"')
    if not _has_plugin(project):
        project.append_string("editor_plugins", "enabled", _PLUGIN)
    backups = copy_addon(source_project() / ADDON, game / ADDON)
    remember_python(game)
    write_atomically(project.path, bytes(project))
    return backups


def remember_python(game: Path) -> None:
    """Make the game find this interpreter, in a file that stays out of version control."""
    write_atomically((game / PYTHON_FILE).with_name(".gitignore"), b"*\n")
    # Not resolved: a venv's python is a link, and its target doesn't see the venv's packages.
    python = os.fsencode(Path(sys.executable).absolute())
    write_atomically(game / PYTHON_FILE, python + b"\n")


def is_enabled(project: ProjectFile) -> bool:
    return _has_plugin(project) and _has_autoload(project)


def obstacles(project: ProjectFile) -> Iterator[tuple[str, str]]:
    """What keeps Pings from working in this game, each with its fix."""
    if project.is_from_godot_3():
        yield f"{project.path} is from Godot 3 or older", "convert it to Godot 4 first"
    if "Double Precision" in project.strings("application", "config/features"):
        problem = f"{project.path} was saved by a double-precision Godot, and {SINGLE_ONLY}"
        yield problem, "open the project in such a build first"
    if target := _foreign_autoload(project):
        problem = f"{project.path} already has an autoload named Pings ({target})"
        yield problem, "rename it in Project Settings > Globals, then install again"
    if clashes := find_clashes(project):
        problem = f"the game has names that Pings needs: {', '.join(clashes)}"
        yield problem, "rename them, since Godot allows each global name once"


def _has_plugin(project: ProjectFile) -> bool:
    return _PLUGIN in project.strings("editor_plugins", "enabled")


def _has_autoload(project: ProjectFile) -> bool:
    ours = (_ADDON_URL + _AUTOLOAD_SCRIPT, *_uid_in(source_project()))
    return any(project.strings("autoload", "Pings") == [f"*{target}"] for target in ours)


def _foreign_autoload(project: ProjectFile) -> str | None:
    value = project.value("autoload", "Pings")
    if value is None:
        return None
    target = "".join(project.strings("autoload", "Pings")).removeprefix("*") or value
    uids = _uid_in(source_project()) + _uid_in(project.path.parent)
    return None if target.startswith(_ADDON_URL) or target in uids else target


def _uid_in(game: Path) -> list[str]:
    """The editor saves an autoload as its script's uid, where the script has one."""
    file = game / ADDON / f"{_AUTOLOAD_SCRIPT}.uid"
    return file.read_text(encoding="utf-8", errors="replace").split() if file.is_file() else []
