import ctypes
import platform
import sys
import sysconfig

import numpy as np
import pytest

import pings_py
from pings_py.bridge.probe import find_libpython, report
from tests.bridge.bare_game import addon_version
from tests.harness.game import ROOT


def test_the_addon_and_the_engine_have_one_version():
    assert addon_version() == pings_py.__version__
    assert f'\nversion="{addon_version()}"\n' in (ROOT / "addons/pings/plugin.cfg").read_text()


def test_the_report_describes_this_interpreter():
    found = report()
    assert (found.executable, found.numpy) == (sys.executable, np.__version__)
    assert platform.python_version().startswith(found.python)
    if not found.libpython:
        pytest.skip("needs a Python with a shared library")
    assert ctypes.c_ulong.in_dll(ctypes.CDLL(found.libpython), "Py_Version").value == sys.hexversion


@pytest.mark.skipif(sys.platform == "win32", reason="uses the POSIX layouts")
@pytest.mark.parametrize(
    "file",
    [
        "lib/x86_64-linux-gnu/libpython3.12.so.1.0",  # Debian
        "lib/libpython3.12.so.1.0",  # conda, pyenv
        "lib/libpython3.12.dylib",
    ],
)
def test_libpython_is_found_where_sysconfig_names_a_static_one(tmp_path, monkeypatch, file):
    settings = {"LDLIBRARY": "libpython3.12.a", "LIBDIR": "/gone", "LDVERSION": "3.12"}
    settings["MULTIARCH"] = "x86_64-linux-gnu"
    monkeypatch.setattr(sysconfig, "get_config_vars", lambda: settings)
    monkeypatch.setattr(sys, "base_prefix", str(tmp_path))
    (tmp_path / file).parent.mkdir(parents=True)
    for decoy in ("libpython3.12.a", "libpython3.11.so.1.0", "libpython3.so"):
        (tmp_path / "lib" / decoy).touch()
    assert find_libpython() is None
    (tmp_path / file).touch()
    assert find_libpython() == tmp_path / file
