import shutil
import sys
from pathlib import Path

import pytest

from tests.bridge.bare_game import FALLBACK, IDENTIFY, make_venv, site_packages

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="uses the POSIX layout of Python")


def reasons_for_falling_back(run):
    return [line.removeprefix(FALLBACK) for line in run.lines if line.startswith(FALLBACK)]


def test_embedded_is_the_default_and_says_nothing(bare, native):
    run = bare.play(IDENTIFY)
    assert run.told == [["embedded", sys.prefix]]
    assert "Pings" not in run.output


def test_the_setting_chooses_and_the_variable_overrules_it(bare, native):
    bare.configure(transport="process")
    assert bare.play(IDENTIFY).told[0][0] == "process"
    assert bare.play(IDENTIFY, transport="embedded").told[0][0] == "embedded"


@pytest.mark.parametrize(
    ("settings", "variable", "error"),
    [
        ({}, "pipe", 'PINGS_TRANSPORT is "pipe", but must be auto, embedded or process'),
        ({"transport": 2}, None, 'pings/engine/transport is "2"'),
        ({"timeout": -1}, None, "pings/engine/timeout must be 0 or more seconds, not -1"),
        ({"timeout": "soon"}, None, "pings/engine/timeout must be 0 or more seconds, not soon"),
    ],
)
def test_a_bad_setting_is_an_error_that_names_it(bare, settings, variable, error):
    bare.configure(**settings)
    assert bare.play(IDENTIFY, transport=variable, expect=[error]).told == [None]


def test_without_the_native_library_the_child_takes_over(bare):
    shutil.rmtree(bare.path / "addons/pings/native/bin", ignore_errors=True)
    run = bare.play(IDENTIFY)
    assert run.told == [["process", sys.prefix]]
    assert reasons_for_falling_back(run) == ["the native library isn't built for this platform."]


def test_forcing_embedded_never_falls_back(bare):
    shutil.rmtree(bare.path / "addons/pings/native")
    run = bare.play(IDENTIFY, transport="embedded", expect=["native library isn't built"])
    assert run.told == [None]


def test_a_native_library_left_from_another_version_is_not_used(bare, native):
    script = bare.path / "addons/pings/protocol/constants.gd"
    script.write_text(script.read_text().replace("REVISION := ", "REVISION := 1 + "))
    run = bare.play(IDENTIFY)
    assert run.told[0][0] == "process"
    assert "another version" in reasons_for_falling_back(run)[0]


@posix_only
@pytest.mark.parametrize(
    ("file", "reason"),
    [("unrelated.so", "has no shared library"), ("libpython0.so", "libpython doesn't load")],
)
def test_without_a_working_libpython_the_child_takes_over(bare, native, file, reason):
    bare.write(f"lib/{file}", "not a library")
    bare.customize_python(f"""
        import sysconfig
        folder = {str(bare.path / "lib")!r}
        sysconfig.get_config_vars().update(LDVERSION="0", LIBDIR=folder, PYTHONFRAMEWORK="")
    """)
    run = bare.play(IDENTIFY)
    assert run.told[0][0] == "process"
    assert [reason in line for line in reasons_for_falling_back(run)] == [True]


@posix_only
def test_a_python_that_fails_to_start_inside_godot_does_not_end_the_game(bare, native, tmp_path):
    # The venv points at a gutted installation. PYTHONHOME saves the child, but not embedding.
    python = make_venv(tmp_path / "venv")
    library = tmp_path / "gutted/lib" / site_packages(tmp_path / "venv").parent.name
    (library / "lib-dynload").mkdir(parents=True)
    (library / "os.py").touch()
    (tmp_path / "venv/pyvenv.cfg").write_text(f"home = {tmp_path / 'gutted/bin'}\n")
    run = bare.play(IDENTIFY, env={"PINGS_PYTHON": python, "PYTHONHOME": sys.base_prefix})
    assert run.told[0][0] == "process"
    assert reasons_for_falling_back(run)[0].startswith("Python doesn't start")


@pytest.mark.skipif(sys.platform != "linux", reason="uses LD_PRELOAD")
def test_a_python_that_someone_else_loaded_is_left_alone(bare, native, tmp_path):
    from pings_py.bridge.probe import find_libpython

    (tmp_path / "other.so").symlink_to(find_libpython())
    scenario = '    OS.unset_environment("LD_PRELOAD")' + IDENTIFY
    run = bare.play(scenario, env={"LD_PRELOAD": tmp_path / "other.so"})
    assert run.told[0][0] == "process"
    assert reasons_for_falling_back(run) == ["another plugin has already loaded a Python."]


def test_a_second_python_in_one_run_gets_a_child(bare, native, tmp_path):
    other = make_venv(tmp_path / "other")
    run = bare.play(
        f"""
    tell(Connector.open().name)
    OS.set_environment("PINGS_PYTHON", "{other.as_posix()}")"""
        + IDENTIFY
    )
    assert run.told[0] == "embedded"
    assert (run.told[1][0], Path(run.told[1][1])) == ("process", tmp_path / "other")


def test_an_embedded_engine_from_before_an_upgrade_is_not_used(bare, native):
    stale = """    ask(Connector.open(), "import pings_py; pings_py.__version__ = '0.0.1'")"""
    run = bare.play(stale + IDENTIFY)
    assert run.told[0][0] == "process"
    assert reasons_for_falling_back(run)[0].startswith("it has godot-pings 0.0.1")


def test_a_child_of_another_version_than_its_probe_is_refused(bare):
    with (bare.path / "pings_py/__init__.py").open("a") as package:
        package.write("\nimport sys\nif 'child.main' in str(sys.orig_argv): __version__ = '0.0.1'")
    run = bare.play(IDENTIFY, transport="process", expect=["it has godot-pings 0.0.1"])
    assert run.told == [None]
