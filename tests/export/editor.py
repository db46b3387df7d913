"""A project whose editor driver.gd works, and a teammate's clone of it."""

import shutil
import subprocess
from pathlib import Path

from tests.harness.game import PROJECT, Game

_DRIVEN = '\n[editor_plugins]\n\nenabled=PackedStringArray("res://addons/driver/plugin.cfg")\n'
_DRIVER = '[plugin]\nname="Driver"\ndescription=""\nauthor=""\nversion=""\nscript="driver.gd"\n'


def driven_game(new_game, settings=""):
    """It has no Pings yet."""
    game = new_game(PROJECT + settings + _DRIVEN, install=False)
    game.write("addons/driver/plugin.cfg", _DRIVER)
    game.write("addons/driver/driver.gd", Path(__file__).with_name("driver.gd").read_text())
    return game


def clone(game, folder):
    game.write(".gitignore", ".godot/\n")  # as Godot's project manager does
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for command in (["init"], ["add", "."], ["commit", "-m", "Add Pings"], ["clone", ".", folder]):
        subprocess.run([*git, *command], cwd=game.path, check=True, capture_output=True)
    shutil.rmtree(folder / ".git")
    return Game(game.godot, folder)
