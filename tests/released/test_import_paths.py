"""The import paths that released docs, games and addons use."""

import json
import sys

import pytest

import pings_py
from tests.cli.support import run
from tests.released.python_api import BOOT, ENUMS

IMPORTS = BOOT | {
    "bridge.godot_types": ["Vector3", "Color"],
    "bridge.session": ["Session"],
    "bridge.variant": ["WireError"],
    "core.enums": ENUMS,
    "testing": ["assert_heard", "assert_not_heard"],
    "trace.pytest_plugin": ["load_recording", "spy", "world"],
}


def in_a_new_python(source):
    result = run(sys.executable, "-c", source)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.mark.parametrize("module", IMPORTS)
def test_it_works_as_a_programs_first_import(module):
    in_a_new_python(f"from pings_py.{module} import {', '.join(IMPORTS[module])}")


def test_the_enums_are_the_packages_own():
    from pings_py.core import enums

    assert [name for name in ENUMS if getattr(enums, name) is not getattr(pings_py, name)] == []


def test_an_older_addon_learns_which_version_it_has_met():
    """It then tells the user to upgrade, and calls nothing else."""
    printed = in_a_new_python("from pings_py.bridge import probe\nprobe.main()")
    assert json.loads(printed.partition("\npings-probe:")[2])["pings"] == pings_py.__version__
