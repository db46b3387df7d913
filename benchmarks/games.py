"""The Godot projects that cases are played in, and what goes into each."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from benchmarks.godot_project import ROOT, GodotProject
from benchmarks.model import BenchmarkError, GameName
from pings_py.cli.files import ADDON
from pings_py.cli.game import install

FIRST_RELEASE = "1cb4b7030e479318a883205b1e4026cb75d5c456"

Games = dict[GameName, GodotProject]

_HERE = Path(__file__).parent


def games_in(folder: Path) -> Games:
    """Each is brought up to date when the first case needs it."""
    return {
        "game": GodotProject(folder / "game", _game),
        "game-0.1.0": GodotProject(folder / "game-0.1.0", _game_with_first_release),
        "empty-with-pings": GodotProject(folder / "empty-with-pings", _empty_with_pings),
        "empty": GodotProject(folder / "empty", _empty),
    }


def _game(folder: Path) -> None:
    shutil.copytree(_HERE / "game", folder, dirs_exist_ok=True)
    crowd = folder / "scenes/crowd"
    crowd.mkdir(parents=True)
    for name in ("guard.tscn", "brain.py"):
        shutil.copy(ROOT / "scenes/crowd" / name, crowd)
    install(folder)


def _game_with_first_release(folder: Path) -> None:
    release = folder / ".release"
    if not release.exists():
        _unpack_and_build(FIRST_RELEASE, release)
    shutil.copytree(_HERE / "game", folder, dirs_exist_ok=True)
    _python(release, "-m", "pings_py", "install", folder)
    # As in a release's zip. An engine in this folder goes before the installed one.
    engine = folder / ADDON / "engine"
    shutil.copytree(release / "pings_py", engine / "pings_py")
    (engine / ".gdignore").touch()


def _unpack_and_build(commit: str, folder: Path) -> None:
    draft = folder.with_name(".draft")
    draft.mkdir(parents=True, exist_ok=True)
    # Not `git archive`, which gives the addon alone. The checkout's own index is left out of it.
    command = ["git", f"--work-tree={draft}", "restore", f"--source={commit}", "--"]
    command += [f":/{ADDON.as_posix()}", ":/pings_py"]
    env = os.environ | {"GIT_INDEX_FILE": str(draft / "index")}
    try:
        subprocess.run(command, cwd=ROOT, env=env, capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise BenchmarkError(
            f"0.1.0 is taken from git's history, and commit {commit[:7]} isn't here; "
            "use a clone of the repository, and `git fetch --unshallow` if it is shallow"
        ) from error
    _python(draft, ADDON / "native/build.py")
    draft.rename(folder)


def _python(folder: Path, *arguments: str | Path) -> None:
    command = [sys.executable, *arguments]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if run.returncode:
        raise BenchmarkError(f"setting up 0.1.0 failed: {run.stderr.strip()}")


def _empty(folder: Path, script: str = "without_pings.gd") -> None:
    others = shutil.ignore_patterns("with*")
    shutil.copytree(_HERE / "empty_game", folder, ignore=others, dirs_exist_ok=True)
    shutil.copy(_HERE / "empty_game" / script, folder / "main.gd")


def _empty_with_pings(folder: Path) -> None:
    _empty(folder, "with_pings.gd")
    install(folder)
