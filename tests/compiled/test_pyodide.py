"""The web's Python has 32 bits, and the engine must say the same in it."""

import shutil

import pytest

from tests.compiled.support import python
from tools.web import pyodide


def same_bytes_under_pyodide():
    """Return what the engine there says of its compiled modules."""
    if not (shutil.which("node") and shutil.which("npm")):
        pytest.skip("needs node and npm")
    web = pyodide.python("tests.compiled.transcript")
    assert web.returncode == 0, web.stderr
    assert len(web.stdout.splitlines()) > 25
    assert web.stdout.splitlines() == python("-m", "tests.compiled.transcript").stdout.splitlines()
    return web.stderr.splitlines()[-1]


def test_seeded_games_and_released_recordings_give_the_same_bytes_in_node():
    same_bytes_under_pyodide()
