import os
import shutil
import sys
import time

import pytest

from tests.bridge.bare_game import IDENTIFY, addon_version, make_venv, site_packages
from tests.harness.process import problems_in

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses shell scripts as interpreters")

PYTHON_FILE = "addons/pings/.local/python.txt"


def the_one_error(game, **env):
    run = game.play(IDENTIFY, env=env, expect=["found no usable Python"])
    assert run.told == [None]
    assert len(problems_in(run.output)) == 1
    return run.output


def test_the_variable_then_the_installed_path_then_the_venv_then_path(bare, tmp_path):
    named, installed = make_venv(tmp_path / "named"), make_venv(tmp_path / "instälLed one")
    on_path = make_venv(tmp_path / "on path")
    make_venv(bare.path / ".venv")
    bare.write(PYTHON_FILE, f"{installed}\r\n")
    bare.variables |= {"PINGS_PYTHON": None, "PATH": on_path.parent}

    assert bare.play(IDENTIFY, env={"PINGS_PYTHON": named}).told[0][1] == str(tmp_path / "named")
    assert bare.play(IDENTIFY).told[0][1] == str(tmp_path / "instälLed one")
    installed.unlink()
    assert bare.play(IDENTIFY).told[0][1] == str(bare.path / ".venv")
    (site_packages(bare.path / ".venv") / "numpy.pth").unlink()
    assert bare.play(IDENTIFY).told[0][1] == str(tmp_path / "on path")


def test_with_no_python_one_error_says_what_was_tried_and_what_to_do(bare, tmp_path):
    bare.write(PYTHON_FILE, "/gone/python")
    make_venv(bare.path / ".venv", with_numpy=False)
    error = the_one_error(bare, PINGS_PYTHON=None, PATH=tmp_path)
    assert "python.txt (/gone/python): not found" in error
    assert ".venv/bin/python): ModuleNotFoundError: No module named 'numpy'" in error
    assert "PATH (python3): not found" in error
    assert "from Pings' release, to addons/pings/packs/." in error
    shutil.rmtree(bare.path / "pings_py")  # as `pings install` leaves a game
    assert "run `pings install`" in the_one_error(bare, PINGS_PYTHON=None, PATH=tmp_path)


@pytest.mark.parametrize(
    ("script", "mode", "reason"),
    [
        ("#!/bin/sh\n", 0o644, "it is not executable"),
        ("#!/bin/sh\nexit 3", 0o755, "it ended without an answer (status 3)"),
        ("#!/bin/sh\nexec sleep 1000", 0o755, "it didn't answer within 1.5 s"),
        ("#!/gone/sh\n", 0o755, "Could not create child process"),
    ],
)
def test_a_named_python_that_is_none_is_not_swapped_for_another(bare, script, mode, reason):
    bare.configure(timeout=0.5)
    bare.write(PYTHON_FILE, sys.executable)
    bare.write("python", script)
    (bare.path / "python").chmod(mode)
    assert reason in the_one_error(bare, PINGS_PYTHON=bare.path / "python")


def test_an_old_python_is_named_as_such(bare):
    bare.customize_python("import sys; sys.version_info = (3, 9, 2)")
    assert "it is Python 3.9, and Pings needs 3.11 or newer" in the_one_error(bare)


def test_a_bad_pythonhome_is_named(bare):
    assert "PYTHONHOME is set to /gone" in the_one_error(bare, PYTHONHOME="/gone")


def test_a_numpy_that_crashes_takes_only_the_probe_with_it(bare):
    bare.write("site/numpy.py", "import os; os.kill(os.getpid(), 9)")
    assert "ended without an answer" in the_one_error(bare, PYTHONPATH=bare.path / "site")


def test_an_engine_of_another_version_is_refused(bare):
    bare.write("pings_py/__init__.py", '__version__ = "0.0.1"')
    assert f"it has godot-pings 0.0.1, but this addon is {addon_version()}" in the_one_error(bare)


def test_an_editable_install_that_works_by_an_import_hook_is_seen(bare, transport, tmp_path):
    python = make_venv(tmp_path / "venv")
    (tmp_path / "source").mkdir()
    shutil.move(bare.path / "pings_py", tmp_path / "source")
    (site_packages(tmp_path / "venv") / "hook.pth").write_text("import hook")
    (site_packages(tmp_path / "venv") / "hook.py").write_text(f"""
import importlib.machinery, sys
class Finder:
    def find_spec(name, *_):
        if name == "pings_py":
            return importlib.machinery.PathFinder.find_spec(name, [{str(tmp_path / "source")!r}])
sys.meta_path.insert(0, Finder)
""")
    run = bare.play(IDENTIFY, transport=transport, env={"PINGS_PYTHON": python})
    assert run.told == [[transport, str(tmp_path / "venv")]]


def test_a_probe_is_remembered_until_something_changes(bare, tmp_path):
    log = tmp_path / "probes"
    bare.customize_python(f"""
        import sys
        if "probe.main" in "".join(sys.orig_argv):
            with open({str(log)!r}, "a") as log:
                log.write("x")
    """)
    bare.variables |= {"PINGS_PYTHON": make_venv(tmp_path / "venv"), "PYTHONDONTWRITEBYTECODE": 1}
    (site_packages(tmp_path / "venv") / "engine.pth").write_text(str(tmp_path / "engine"))
    (tmp_path / "engine").mkdir()
    shutil.move(bare.path / "pings_py", tmp_path / "engine")
    (bare.path / ".godot").mkdir()
    time.sleep(2.1)  # an answer about files that have only just changed is not kept

    def probes_after_a_run(**env):
        assert bare.play(IDENTIFY, env=env).told[0][1] == str(tmp_path / "venv")
        return len(log.read_text())

    assert [probes_after_a_run(), probes_after_a_run()] == [1, 1]
    bare.write(".godot/pings_python.json", '{"answer": {"witnesses": [7]}, "seal"')
    assert [probes_after_a_run(), probes_after_a_run()] == [2, 2]
    assert probes_after_a_run(PYTHONNOUSERSITE=1) == 3
    assert probes_after_a_run() == 4

    # Damage that no file time shows is found when the engine starts, and probed afresh.
    session = tmp_path / "engine/pings_py/bridge/session.py"
    source = session.read_text()
    session.write_text("raise ImportError('half an upgrade')")
    run = bare.play(IDENTIFY, expect=["found no usable Python", "Traceback"])
    assert "python): ImportError: half an upgrade" in run.output
    session.write_text(source)
    assert probes_after_a_run() == 6

    (site_packages(tmp_path / "venv") / "new_package").mkdir()
    assert probes_after_a_run() == 7
