"""The tests run the compiled engine, and its source gives the same bytes."""

from importlib import import_module
from importlib.machinery import ExtensionFileLoader

import numpy as np
import pytest

from pings_py.protocol import typed
from tests.compiled.support import python, require_compiled
from tests.compiled.transcript import make_views_borrow
from tools.compiler.sources import hot_modules


def test_the_tests_run_every_hot_module_compiled():
    require_compiled()
    loaders = {name: type(import_module(name).__spec__.loader) for name in hot_modules()}
    assert set(loaders.values()) == {ExtensionFileLoader}, f"run tools/compile.py: {loaders}"


def test_seeded_games_and_released_recordings_give_the_same_bytes_uncompiled():
    require_compiled()
    compiled = python("-m", "tests.compiled.transcript")
    source = python("-m", "tests.compiled.transcript", PINGS_COMPILED=0)
    assert compiled.stderr.splitlines()[-1] == "compiled"
    assert "PINGS_COMPILED is 0" in source.stderr
    assert len(source.stdout.splitlines()) > 25
    assert compiled.stdout.splitlines() == source.stdout.splitlines()


def test_those_games_would_notice_a_view_that_outlives_its_array(monkeypatch):
    monkeypatch.setattr(typed, "_view", typed._view)
    make_views_borrow()
    column = np.arange(4, dtype=np.int64)
    view = typed.int64s(column)
    assert view[3] == 3
    column = np.resize(column, 8)
    with pytest.raises(AssertionError, match="outlived"):
        view[3]
