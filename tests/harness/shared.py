"""What one pytest run finds or makes once, and shares between its xdist workers."""

import functools
import hashlib
import json
import shutil

import pytest
from filelock import FileLock

from pings_py.cli.errors import CommandError
from pings_py.cli.godot import find_godot
from tests.harness.game import PROJECT, ROOT, Game

TRANSPORTS = ("embedded", "process")


@functools.cache
def require_godot():
    try:
        return find_godot()
    except CommandError as error:
        pytest.skip(str(error))


def require_transport(transport):
    if transport == "embedded" and not any(ROOT.glob("addons/pings/native/bin/*")):
        pytest.skip("the native library isn't built; it needs a C compiler")


def once(config, key, make):
    """The JSON value of `make()`, which runs in whichever worker asks first."""
    file = run_folder(config) / f"once-{hashlib.sha256(key.encode()).hexdigest()[:16]}.json"
    with FileLock(file.with_suffix(".lock")):
        if not file.exists():
            file.write_text(json.dumps(make()))
        return json.loads(file.read_text())


def shared_game(config):
    """The game with the addon and the files under tests/, imported."""
    game = Game(require_godot(), run_folder(config) / "shared-game")

    def build():
        shutil.rmtree(game.path, ignore_errors=True)
        game.write("project.godot", PROJECT)
        game.install()
        game.copy_tests()
        # Errors are left to the tests that load the broken file, so that it fails no others.
        run = game.run_unchecked("--import", timeout=180)
        return run.exit_code != 0 and f"importing the test game {run.ending}\n{run.output}"

    if failure := once(config, "shared game", build):
        pytest.fail(failure, pytrace=False)
    return game


def blank_game(config):
    """A game with only the addon, imported."""
    game = Game(require_godot(), run_folder(config) / "blank-game")

    def build():
        game.write("project.godot", PROJECT)
        game.install()
        game.import_files(timeout=180)

    once(config, "blank game", build)
    return game


def demo_game(config, name, prepare):
    """A copy of the demo project, with no addon until `prepare(game)` has run, once."""
    game = Game(require_godot(), run_folder(config) / name / "project")

    def build():
        shutil.rmtree(game.path, ignore_errors=True)
        shutil.copytree(ROOT / "scenes", game.path / "scenes")
        shutil.copy(ROOT / "project.godot", game.path)
        prepare(game)

    once(config, name, build)
    return game


def run_folder(config):
    # Items that aren't Python functions can't ask for the tmp_path_factory fixture.
    folder = config._tmp_path_factory.getbasetemp()
    return folder.parent if hasattr(config, "workerinput") else folder
