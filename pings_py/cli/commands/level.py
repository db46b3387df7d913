"""`pings level GAME SCENE`"""

import argparse
import hashlib
import json
import os
import sys
import tempfile
from itertools import pairwise
from pathlib import Path
from typing import Any

from pings_py.cli.arguments import seconds
from pings_py.cli.errors import CommandError
from pings_py.cli.files import ADDON, write_atomically
from pings_py.cli.game import PYTHON_FILE, find_game, is_enabled
from pings_py.cli.godot import find_godot
from pings_py.cli.godot_run import GodotRun, import_project, run_godot
from pings_py.cli.project_file import ProjectFile
from pings_py.cli.terminal import as_text, print_notices, refusing_bad_input, say
from pings_py.formats.levels import file as level_file

HELP = "Run a scene with no window, and write it as a level file for the lab."

_SCRIPT = ADDON / "levels/command.gd"
_RES = "res://"
_LONGEST_WATCH = 1800


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME", type=Path, help="the folder of a Godot project")
    parser.add_argument("scene", metavar="SCENE", help="a res:// path, or the scene's file")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="default: NAME.level, beside the scene"
    )
    parser.add_argument(
        "--watch",
        type=_watch_seconds,
        default=120.0,
        metavar="SECONDS",
        help="the game time for which to watch the patrols, or 0 to go by paths (default: 120)",
    )
    parser.add_argument(
        "--timeout",
        type=seconds,
        default=300,
        metavar="SECONDS",
        help="the most that the run may take (default: 300)",
    )


def run(arguments: argparse.Namespace) -> int:
    game = find_game(arguments.game)
    scene = _find_scene(game, arguments.scene)
    output: Path = arguments.output or scene.with_suffix(".level")
    if not ((game / _SCRIPT).is_file() and is_enabled(ProjectFile(game / "project.godot"))):
        raise CommandError(f"{game} has no Pings, or an older one; run `pings install` on it")
    with refusing_bad_input():
        level_file.check_target(output)
    godot = find_godot()
    _import_if_changed(godot, game)

    res_path = _RES + scene.relative_to(game).as_posix()
    if arguments.watch:
        say(f"Watching {res_path} for {arguments.watch:g} s of game time...")
        sys.stdout.flush()
    answer = _export(godot, game, res_path, output, arguments)
    print_notices(answer["notes"])
    shown = output.relative_to(Path.cwd()) if output.is_relative_to(Path.cwd()) else output
    say(f"Wrote {shown}: {answer['summary']}.")
    return 0


def _find_scene(game: Path, name: str) -> Path:
    places = [game / name.removeprefix(_RES), *([] if name.startswith(_RES) else [Path(name)])]
    for place in places:
        scene = place.parent.resolve() / place.name
        if scene.is_file() and scene.is_relative_to(game):
            return scene
    raise CommandError(as_text(f"{game} has no scene {name}; name one as res://levels/vault.tscn"))


def _import_if_changed(godot: Path, game: Path) -> None:
    """Or a mesh that has changed would be exported as it was, under the digest of what it is."""
    stamp = game / ".godot/pings-level-imported"
    if not stamp.is_file() or stamp.read_text() != _fingerprint(godot, game):
        print("Importing the project...", flush=True)
        import_project(godot, game)
        write_atomically(stamp, _fingerprint(godot, game).encode())


def _fingerprint(godot: Path, game: Path) -> str:
    digest = hashlib.sha256(os.fsencode(godot))
    for folder, folders, names in os.walk(game):
        if ".gdignore" in names:
            folders.clear()
            continue
        folders[:] = sorted(each for each in folders if not each.startswith((".", "__pycache__")))
        for file in (Path(folder, name) for name in sorted(names)):
            if file.suffix != ".level" and file.is_file():
                digest.update(ascii((file, file.stat().st_size, file.stat().st_mtime_ns)).encode())
    return digest.hexdigest()


def _export(
    godot: Path, game: Path, scene: str, output: Path, arguments: argparse.Namespace
) -> dict[str, Any]:
    has_python = os.environ.get("PINGS_PYTHON") or (game / PYTHON_FILE).is_file()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        answer = Path(folder, "answer.json")
        command: list[str | Path] = [godot, "--headless", "--path", game, "--fixed-fps", "60"]
        command += ["--log-file", Path(folder, "log"), "--script", _RES + _SCRIPT.as_posix()]
        command += ["--", scene, output.absolute(), str(arguments.watch), answer]
        env = {} if has_python else {"PINGS_PYTHON": sys.executable}
        result = run_godot(command, timeout=arguments.timeout, env=env)
        said: dict[str, Any] = (
            json.loads(answer.read_text(encoding="utf-8")) if answer.is_file() else {}
        )
    if not said and result.exit_code is None and not result.script_failed:
        said = {
            "problem": f"it took over {arguments.timeout:g} s; raise --timeout or lower --watch"
        }
    if problem := said.get("problem", _failure(result)):
        raise CommandError(as_text(f"{scene} was not exported: {problem}"))
    return said


def _failure(result: GodotRun) -> str:
    """With the file and the line, which Godot prints below an error."""
    for line, below in pairwise(result.lines):
        if line.startswith("SCRIPT ERROR"):
            return f"{line} {below.strip()}"
    return result.failure() or "Godot gave no answer"


def _watch_seconds(text: str) -> float:
    try:
        if 0 <= float(text) <= _LONGEST_WATCH:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not 0 to {_LONGEST_WATCH} seconds")
