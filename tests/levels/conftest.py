import shutil

import pytest

from tests.harness import shared
from tests.harness.game import PROJECT, Game
from tests.levels.museum import write_into


@pytest.fixture(scope="session")
def museum(godot, pytestconfig):
    """The game of museum.py, which several tests run at once."""
    game = Game(godot, shared.run_folder(pytestconfig) / "museum" / "game")

    def build():
        game.write("project.godot", PROJECT)
        game.install()
        shutil.copytree(shared.blank_game(pytestconfig).path / ".godot", game.path / ".godot")
        write_into(game)

    shared.once(pytestconfig, "museum", build)
    return game
