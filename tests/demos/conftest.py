import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.harness import shared
from tests.harness.game import ROOT, Game

YARD = "res://scenes/yard/yard.tscn"
# Into the second round of the story. `python tools/dev.py soak` plays ten minutes.
SECONDS = int(os.environ.get("PINGS_SOAK_YARD_SECONDS", "100"))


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


@pytest.fixture(scope="session")
def long_play(demos, pytestconfig):
    """The `story` and the recording's `file` of one run of the yard, which lasts `seconds`."""
    file = demos.path.with_name("yard.pings")

    def play():
        options = {"env": {"PINGS_RECORD": file}, "timeout": 60 + SECONDS}
        return demos.run_scene(YARD, "--autoplay", f"--seconds={SECONDS}", **options).lines

    story = shared.once(pytestconfig, "long play", play)
    return SimpleNamespace(story=story, file=file, seconds=SECONDS)
