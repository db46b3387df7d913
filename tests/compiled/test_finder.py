"""A binary is used only where it is right. Otherwise the source runs, and one line says so."""

import compileall
import shutil
import sys

import pytest

from pings_py.compiled import COMPLAINT, names
from tests.cli.support import run
from tests.compiled.support import python, require_compiled
from tests.export.support import HEAR
from tests.harness.game import ROOT

MODULE = "pings_py.protocol.columns"
PLAY = f"""
import {MODULE} as module
from pings_py import Ping, World
from pings_py.testing import Spy
for _ in range(2):
    world = World()
    spy = Spy(world.add_listener())
    world.emit(Ping())
    world.step(0.1)
    assert spy.count == 1
print(module.__file__.rpartition(".")[2] in ("so", "pyd"), getattr(module, "EDIT", None))
"""


@pytest.fixture
def engine(tmp_path):
    require_compiled()
    return shutil.copytree(ROOT / "pings_py", tmp_path / "engine/pings_py")


def play(engine, first=""):
    """Whether the module was compiled, its EDIT, and the log. Warnings are errors."""
    result = python("-W", "error", "-c", first + PLAY, cwd=engine.parent)
    return *result.stdout.split(), result.stderr.splitlines()


def binary(engine, module):
    return next(engine.glob(f"compiled/{names.this_platform()}/{module}-*"))


def test_an_edit_is_never_hidden_by_an_older_build(engine):
    with (engine / "protocol/columns.py").open("a") as source:
        source.write("EDIT = 1\n")
    is_compiled, edit, (line,) = play(engine)
    assert (is_compiled, edit) == ("False", "1")
    assert line.startswith(f"Pings: {COMPLAINT}{MODULE} has changed since it was compiled. Fix: ")


def test_an_edit_of_the_types_outdates_every_module(engine):
    with (engine / "protocol/typed.pxd").open("a") as source:
        source.write("\n")
    assert play(engine)[0] == "False"


def test_windows_line_ends_are_no_edit(engine):
    for file in (*engine.rglob("*.py"), *engine.rglob("*.pxd")):
        file.write_bytes(file.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    assert play(engine) == ("True", "None", [])


def test_what_an_older_version_left_behind_is_ignored(engine):
    for module in (MODULE, "pings_py.testing", "pings_py.gone"):
        binary(engine, names.SHARED).with_name(f"{module}-00000000.so").write_text("old")
    assert play(engine) == ("True", "None", [])


def test_a_game_that_ships_only_bytecode_is_compiled_too(engine):
    assert compileall.compile_dir(engine, legacy=True, quiet=1)
    for file in [*engine.rglob("*.py"), *engine.rglob("*.pxd")]:
        file.unlink()
    assert play(engine) == ("True", "None", [])


@pytest.mark.parametrize("module", [MODULE, "pings_py.core.senses.tiles.grid", names.SHARED])
def test_a_binary_that_doesnt_load_gives_way_to_the_source(engine, module):
    binary(engine, module).write_bytes(b"for another machine")
    is_compiled, _, (line,) = play(engine)
    assert is_compiled == "False"
    assert "a compiled module doesn't load" in line


@pytest.mark.parametrize("module", [MODULE, names.SHARED])
def test_one_missing_binary_makes_all_give_way(engine, module):
    binary(engine, module).unlink()
    is_compiled, _, (line,) = play(engine)
    assert is_compiled == "False"
    assert f"the compiled form of {module} is missing" in line


@pytest.mark.parametrize(
    ("first", "cause"),
    [
        ("import numpy, sys; sys.maxsize = 2**31 - 1", "32-bit"),
        ("import numpy; numpy.__version__ = '3.0.0'", "numpy 3.0.0 is too new"),
        (
            "import importlib.machinery as m; m.EXTENSION_SUFFIXES = ['.cpython-314t-darwin.so']",
            "free-threaded",
        ),
    ],
)
def test_a_python_that_no_binary_suits_tries_none(engine, first, cause):
    is_compiled, _, (line,) = play(engine, first)
    assert is_compiled == "False"
    assert cause in line


def test_turning_them_off_is_not_complained_of(engine):
    assert play(engine, "import os; os.environ['PINGS_COMPILED'] = '0'") == ("False", "None", [])


def test_godots_log_has_one_line(engine, game, transport):
    shutil.rmtree(engine / "compiled" / names.this_platform())
    lines = game.run_script(HEAR, transport=transport, env={"PYTHONPATH": engine.parent}).lines
    assert f"heard, {transport}" in lines
    (line,) = (line for line in lines if COMPLAINT in line)
    assert f"no compiled modules for {names.this_platform()}. Fix: " in line


def test_the_doctor_looks_at_its_own_engine_and_at_the_games(engine, new_game):
    shutil.rmtree(engine / "compiled" / names.this_platform())
    doctor = [sys.executable, "-m", "pings_py", "doctor"]
    assert f"note  engine     {COMPLAINT}" in run(*doctor, cwd=engine.parent).stdout

    game = new_game()
    shutil.copytree(engine.parent, game.path / "addons/pings/engine")
    result = run(*doctor, game.path)
    assert result.returncode == 0
    assert "ok    engine     compiled\n" in result.stdout
    assert f"note  game       {COMPLAINT}there are no compiled modules" in result.stdout
    assert "Fix: unzip the addon again" in result.stdout
