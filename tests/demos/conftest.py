import shutil
from pathlib import Path

import pytest

from tests.godot.harness import shared
from tests.godot.harness.game import ROOT, Game


@pytest.fixture(scope="session")
def demos(godot, pytestconfig, tmp_path_factory):
    """An imported copy of the demo project, shared by all tests."""

    def build():
        game = Game(godot, tmp_path_factory.mktemp("demos") / "project")
        shutil.copytree(ROOT / "scenes", game.path / "scenes")
        shutil.copy(ROOT / "project.godot", game.path)
        game.install()
        game.import_files(timeout=180)
        return str(game.path)

    return Game(godot, Path(shared.once(pytestconfig, "demo project", build)))
