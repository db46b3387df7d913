"""A pytest plugin: with `--wine ZIP`, the suites run in a Windows Godot, and so does tests/windows.

`python tools/dev.py windows` prepares what this needs.
"""

import sys
import zipfile
from pathlib import Path

from tests.harness.game import PROJECT, ROOT, Game
from tests.harness.process import TIMEOUT
from tests.harness.shared import once, require_godot, run_folder
from tools.godot_builds import wine
from tools.godot_builds.windows import GODOT

# That Godot is built without optimisation.
SLOWNESS = 5

_BEYOND_THAT_GODOT = (
    "released/test_scenes.gd",  # uses RegEx
    "test_an_instance_can_turn_physics_off_again",  # instantiates as only an editor can
    "test_a_preset_fills_no_more_columns_than_a_new_ping",  # a template saves default values too
    "test_zones_are_shared_and_survive_in_a_scene",  # likewise, and then mixes up empty arrays
)
_ENABLED = '\n[autoload]\n\nPings="*res://addons/pings/runtime/pings.gd"\n'


def pytest_addoption(parser):
    parser.addoption("--wine", type=Path, metavar="ZIP", help="the addon's zip for Windows")


def pytest_ignore_collect(collection_path, config):
    if collection_path == ROOT / "tests/windows" and not config.option.wine:
        return True
    return None


def pytest_collection_modifyitems(config, items):
    if config.option.wine:
        left = [item for item in items if any(name in item.nodeid for name in _BEYOND_THAT_GODOT)]
        config.hook.pytest_deselected(items=left)
        items[:] = [item for item in items if item not in left]


class WindowsGame(Game):
    """Played from its folder by the Windows template, which the addon takes for an editor's."""

    def command(self):
        self.write("override.cfg", '_custom_features="editor"\n')
        return [wine.WINE, GODOT, "--path", wine.windows_path(self.path)]

    def environment(self, **changes):
        return super().environment(**wine.VARIABLES | changes)

    def run_unchecked(self, *arguments, timeout=TIMEOUT, **options):
        return super().run_unchecked(*arguments, timeout=timeout * SLOWNESS, **options)


def unzip_addon(game, config):
    with zipfile.ZipFile(config.option.wine) as archive:
        archive.extractall(game.path)


def windows_game(config):
    """Like `shared_game`, but installed from the zip. A template can't import, so Linux does."""
    game = Game(require_godot(), run_folder(config) / "Zoë's shared game")

    def build():
        game.write("project.godot", PROJECT + _ENABLED)
        unzip_addon(game, config)
        game.copy_tests()
        game.run_unchecked("--import", env={"PINGS_PYTHON": sys.executable}, timeout=300)

    once(config, "Windows game", build)
    return WindowsGame(GODOT, game.path)
