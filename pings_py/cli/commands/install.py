"""`pings install GAME_DIR`"""

import argparse
import sys
from pathlib import Path

from pings_py import __version__
from pings_py.cli.game import find_game, install
from pings_py.cli.packs import packs_in

HELP = "Put the addon into a Godot project and enable it, or upgrade it there."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME_DIR", type=Path, help="the folder of project.godot")


def run(arguments: argparse.Namespace) -> int:
    game = find_game(arguments.game)
    for backup in install(game):
        print(f"Kept your edited file as {backup}")
    print(f"Installed Pings {__version__} in {game}")
    print(f"The game will use {sys.executable}")
    for pack in packs_in(game):
        if pack.problem:
            print(f"{pack.problem}; {pack.fix}")
    print("If the project is open in Godot, reload it (Project > Reload Current Project).")
    return 0
