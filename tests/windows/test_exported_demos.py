"""The demos, exported on Linux from the Windows pack, and played under Wine."""

import sys

import pytest

from tests.export.support import export, size_of, write_preset
from tests.harness import shared
from tests.harness.game import ROOT
from tests.harness.process import TIMEOUT, run_process
from tests.harness.wine import SLOWNESS, unzip_addon
from tools.godot_builds import wine
from tools.godot_builds.windows import GODOT

EDITORS_PYTHON = {"PINGS_PYTHON": sys.executable}


@pytest.fixture(scope="session")
def project(pytestconfig):
    def prepare(game):
        unzip_addon(game, pytestconfig)
        options = {"custom_template/debug": GODOT, "application/modify_resources": False}
        write_preset(game, options | {"binary_format/architecture": "x86_64"}, "Windows Desktop")
        game.import_files(env=EDITORS_PYTHON, timeout=300)
        export(game, program_of(game), "--export-debug", env=EDITORS_PYTHON)

    return shared.demo_game(pytestconfig, "windows-demos", prepare)


def program_of(game):
    return game.path.with_name("Zoë's 游戏") / "my game.exe"


def story(run):
    """A line that starts with `Pings:` or `Godot` is about the machine."""
    return [line for line in run.lines if line and not line.startswith(("Pings:", "Godot"))]


# The yard needs navigation, which this Godot is built without.
@pytest.mark.parametrize("demo", ["topdown", "convoy"])
def test_it_tells_the_story_that_it_tells_on_linux(project, demo, transport):
    scene = f"res://scenes/{demo}/{demo}.tscn"
    command = [wine.WINE, program_of(project), "--headless", "--fixed-fps", "60", scene]
    env = project.environment(PINGS_TRANSPORT=transport, **wine.VARIABLES)
    played = run_process([*command, "--", "--autoplay"], env, TIMEOUT * SLOWNESS).check()
    on_linux = project.run_scene(scene, "--autoplay", env=EDITORS_PYTHON, timeout=300)
    assert len(story(on_linux)) > 5
    assert story(played) == story(on_linux)
    assert not [line for line in played.lines if line.startswith("Pings:")]


def test_its_small_blas_multiplies_as_numpy_does(project):
    python = program_of(project).with_name("pings_windows_x86_64") / "python.exe"
    command = [wine.WINE, python, wine.windows_path(ROOT / "tests/packs/products.py")]
    run_process(command, project.environment(**wine.VARIABLES), TIMEOUT * SLOWNESS).check()


def test_it_has_bytecode_though_the_editors_python_is_of_another_version(project):
    engine = next(program_of(project).parent.glob("pings_windows_x86_64/**/pings_py"))
    assert (engine / "__init__.pyc").is_file()
    assert list(engine.glob("*.py")) == []


def test_it_adds_at_most_35_mb(project):
    assert 0 < size_of(program_of(project).with_name("pings_windows_x86_64")) <= 35_000_000
