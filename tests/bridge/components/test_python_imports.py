"""How a game's files import each other. Each game runs in an interpreter of its own, since loading
a component changes how that interpreter imports."""

import os
import subprocess
import sys
from textwrap import dedent

import pytest

LOAD = """
import sys
from pings_py.bridge.components.loading import load_module
for path in sys.argv[2:]:
    load_module(sys.argv[1] + "/", path)
"""


@pytest.fixture
def play(tmp_path):
    """Writes the files, loads those that are named as components, and gives what they print."""

    def play(files, *components, fails=False):
        for name, text in files.items():
            file = tmp_path / "game" / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(dedent(text), encoding="utf-8")
        command = [sys.executable, "-X", "utf8", "-c", LOAD, tmp_path / "game", *components]
        env = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
        run = subprocess.run(command, env=env, capture_output=True, encoding="utf-8", check=False)
        assert bool(run.returncode) == fails, run.stderr
        assert not list(tmp_path.rglob("__pycache__"))
        return run.stderr.splitlines()[-1] if fails else run.stdout.splitlines()

    return play


def test_each_file_gets_its_own_neighbour_however_it_asks(play):
    brain = """
        import importlib, tuning
        from tuning import NAME
        from moves.bite import NAME as bitten
        def later():
            import tuning as again
            return again.NAME
        asked = importlib.import_module("tuning").NAME, __import__("tuning").NAME
        print(tuning.NAME, NAME, bitten, *asked)
    """
    files = {"tuning.py": "NAME = 'root'", "elk/brain.py": "import tuning; print(tuning.NAME)"}
    for kind in ("wolf", "sheep"):
        files[f"{kind}/tuning.py"] = f"NAME = '{kind}'"
        files[f"{kind}/moves/bite.py"] = "from tuning import NAME"
        files[f"{kind}/brain.py"] = brain
    files["last.py"] = (
        "import wolf.brain, sheep.brain; print(wolf.brain.later(), sheep.brain.later())"
    )
    told = play(files, "wolf/brain.py", "sheep/brain.py", "elk/brain.py", "last.py")
    assert told == [" ".join(["wolf"] * 5), " ".join(["sheep"] * 5), "root", "wolf sheep"]


@pytest.mark.parametrize("order", [1, -1])
def test_a_file_runs_once_by_whatever_name_it_is_reached(play, order):
    files = {
        "ai/dog.py": "print('dog')",
        "ai/cat.py": "import dog, ai.dog; from . import dog as near; assert dog is ai.dog is near",
        "farm/barn.py": "from ai import dog",
        "lib/tool.py": "print('tool')",
        "farm/shed.py": """
            import pathlib, sys
            sys.path.append(str(pathlib.Path(__file__).parents[1] / "lib"))
            import tool
        """,
    }
    components = ["ai/dog.py", "farm/../ai/dog.py", *files][::order]
    assert sorted(play(files, *components)) == ["dog", "tool"]


def test_packages_have_their_init_and_relative_and_absolute_imports(play):
    files = {
        "config.py": "NAME = 'root'",
        "lib/pack/__init__.py": "print('init'); from .deep.leaf import LEAF",
        "lib/pack/config.py": "import config; NAME = 'own over ' + config.NAME",
        "lib/pack/deep/__init__.py": "",
        "lib/pack/deep/leaf.py": "from ..config import NAME as LEAF; print('leaf')",
        "lib/pack/pack.py": """
            import pack.deep.leaf, lib.pack
            from pack import *
            print(LEAF, pack is lib.pack)
        """,
    }
    components = "lib/pack/pack.py", "lib/pack/deep/leaf.py", "lib/pack/__init__.py"
    assert play(files, *components) == ["init", "leaf", "own over root True"]


@pytest.mark.parametrize(("folder", "init"), [("code", False), ("random", True), ("pytest", False)])
def test_a_folder_may_have_the_name_of_a_library(play, folder, init):
    files = {
        f"{folder}/dog.py": "print('dog')",
        f"{folder}/cat.py": f"""
            import dog
            from . import dog as near
            from {folder} import dog as far
            import {folder}.dog
            assert dog is near is far is {folder}.dog
            import {folder} as library
            print("game" in library.__file__.split("/")[-3:])
        """,
    }
    files |= {f"{folder}/__init__.py": ""} if init else {}
    assert play(files, f"{folder}/dog.py", f"{folder}/cat.py") == ["dog", "False"]


def test_the_standard_library_beats_a_neighbour_which_beats_what_is_installed(play):
    files = {
        "random.py": "import random; LUCK = random.Random(1).randint(7, 7)",
        "ai/hypothesis.py": "NAME = 'ours'",
        "ai/dog.py": """
            import hypothesis, random
            from random import LUCK
            print(hypothesis.NAME, LUCK, random.randint(3, 3))
        """,
    }
    assert play(files, "random.py", "ai/dog.py") == ["ours 7 3"]


def test_paths_that_python_could_not_spell(play, tmp_path):
    brain = "import tuning; from . import tuning as near; print(near is tuning and tuning.NAME)"
    folders = ["../outside", "v1.2", "my mods/é-1", "dog", "deep/dog"]
    files = {"dog.py": "", "deep/dog.py": "", "v1.2/old.brain.py": brain}
    for folder in folders:
        files |= {f"{folder}/brain.py": brain, f"{folder}/tuning.py": f"NAME = '{folder}'"}
    components = [tmp_path / "outside/brain.py", *(f"{each}/brain.py" for each in folders[1:])]
    assert play(files, *components, "v1.2/old.brain.py") == [*folders, "v1.2"]


def test_another_components_neighbour_is_found_unless_there_are_two(play):
    files = {
        "wolf/brain.py": "",
        "wolf/tuning.py": "print('wolf')",
        "elk/brain.py": "import tuning",
    }
    assert play(files, "wolf/brain.py", "elk/brain.py", "wolf/tuning.py") == ["wolf"]
    files |= {"sheep/brain.py": "", "sheep/tuning.py": ""}
    error = play(files, "wolf/brain.py", "sheep/brain.py", "elk/brain.py", fails=True)
    assert "tuning could be wolf/tuning.py or sheep/tuning.py" in error


def test_a_circle_and_a_pickle_that_was_made_in_pytest(play):
    files = {
        "ai/dog.py": """
            import pickle, cat
            class Bone: ...
            print(type(pickle.loads(b"cdog\\nBone\\n)R.")) is Bone, cat.dog.Bone is Bone)
            print(type(pickle.loads(pickle.dumps(Bone()))) is Bone)
        """,
        "ai/cat.py": "import dog",
    }
    assert play(files, "ai/dog.py") == ["True True", "True"]


@pytest.mark.parametrize("game_first", [True, False])
def test_a_library_that_names_a_neighbour_gets_the_games_own_module(play, game_first):
    own = "import tuning, pack.part"
    asking = "asked = pkgutil.resolve_name('tuning'), pkgutil.resolve_name('pack.part')"
    files = {
        "ai/tuning.py": "print('tuning')",
        "ai/pack/__init__.py": "",
        "ai/pack/part.py": "print('part')",
        "ai/dog.py": f"""
            import pkgutil, sys
            {own if game_first else asking}
            known = sys.modules["tuning"], sys.modules["pack.part"]
            {asking if game_first else own}
            print(asked == known == (tuning, pack.part))
        """,
    }
    assert play(files, "ai/dog.py") == ["tuning", "part", "True"]


def test_a_neighbour_takes_no_name_from_the_root_or_from_what_is_installed(play):
    files = {
        "tuning.py": "NAME = 'root'",
        "ai/tuning.py": "NAME = 'ai'",
        "ai/iniconfig.py": "import iniconfig; WRAPS = hasattr(iniconfig, 'IniConfig')",
        "ai/dog.py": """
            import iniconfig, pkgutil, tuning
            print(tuning.NAME, iniconfig.WRAPS, pkgutil.resolve_name("tuning").NAME)
            print(pkgutil.resolve_name("iniconfig") is iniconfig)
        """,
    }
    assert play(files, "ai/dog.py") == ["ai True root", "False"]


def test_a_spawned_process_finds_the_neighbours_too(play):
    files = {
        "ai/tuning.py": "PACE = 3",
        "ai/route.py": "import tuning\ndef plan(): return tuning.PACE",
        "ai/dog.py": """
            import concurrent.futures, multiprocessing, os, route
            os.environ["PYTHONDONTWRITEBYTECODE"] = "1"
            spawn = multiprocessing.get_context("spawn")
            with concurrent.futures.ProcessPoolExecutor(1, spawn) as pool:
                print(pool.submit(route.plan).result())
        """,
    }
    assert play(files, "ai/dog.py") == ["3"]


def test_a_file_may_have_the_name_of_its_folder(play):
    files = {"dog/dog.py": "print(__name__)", "dog/pup.py": "import dog; print(dog.__name__)"}
    assert play(files, *files) == ["dog.dog", "dog.dog"]


def test_a_missing_module_is_named_as_the_game_spelt_it(play):
    error = play({"ai/dog.py": "import bone"}, "ai/dog.py", fails=True)
    assert error == "ModuleNotFoundError: No module named 'bone'"
