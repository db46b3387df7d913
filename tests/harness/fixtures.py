"""A pytest plugin: fixtures for Python tests that run Godot."""

import itertools
import os
import shutil
import subprocess
import tempfile

import pytest

from tests.harness import shared
from tests.harness.game import PROJECT, Game

# Just long enough to find each loop.
_WATCHED = {"yard": 25, "topdown": 20}


def pytest_configure(config):
    # The workers inherit it. Without a GPU, compiling the editor's shaders takes seconds.
    if "MESA_SHADER_CACHE_DIR" not in os.environ:
        folder = tempfile.TemporaryDirectory(prefix="pings-test-shaders-")
        os.environ["MESA_SHADER_CACHE_DIR"] = folder.name
        config.add_cleanup(folder.cleanup)


@pytest.fixture(scope="session")
def godot():
    """The path of the Godot binary."""
    return shared.require_godot()


@pytest.fixture(params=shared.TRANSPORTS)
def transport(request):
    shared.require_transport(request.param)
    return request.param


@pytest.fixture(scope="session")
def game(godot, pytestconfig):
    """The shared game. Other tests run in it at the same time, so change none of its files."""
    return shared.shared_game(pytestconfig)


@pytest.fixture(scope="session")
def demos(godot, pytestconfig):
    """An imported copy of the demo project, shared by all tests."""

    def prepare(game):
        game.install()
        game.import_files(timeout=180)

    return shared.demo_game(pytestconfig, "demo-project", prepare)


@pytest.fixture(scope="session")
def demo_level(demos, pytestconfig):
    """Gives the path of a demo's level file, such as "yard". Each is exported once."""

    def path_of(name):
        file = demos.path.with_name(f"{name}.level")
        scene, watch = f"res://scenes/{name}/{name}.tscn", _WATCHED.get(name, 0)
        answer = shared.once(
            pytestconfig, file.name, lambda: demos.export_level(scene, file, watch)
        )
        assert (answer["problem"], answer["notes"]) == ("", [])
        return file

    return path_of


@pytest.fixture
def new_game(godot, tmp_path, pytestconfig):
    """Makes an empty game of the test's own. If `imported`, it knows the addon's classes."""
    numbers = itertools.count(1)

    def make(project=PROJECT, *, install=True, imported=False):
        game = Game(godot, tmp_path / f"game {next(numbers)}")
        game.write("project.godot", project)
        if install:
            game.install()
        if imported:
            # Much quicker than starting the editor.
            shutil.copytree(shared.blank_game(pytestconfig).path / ".godot", game.path / ".godot")
        return game

    return make


@pytest.fixture
def display():
    """The name of a virtual screen of the test's own, for `display=` and for xdotool."""
    if not shutil.which("Xvfb"):
        pytest.skip("needs Xvfb, from the package xvfb")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x900x24", "-nolisten", "tcp"]
    with subprocess.Popen(
        [*command, "-noreset"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        try:
            number = server.stdout.readline().strip()
            assert number, "Xvfb didn't start"
            yield f":{number}"
        finally:
            server.terminate()
