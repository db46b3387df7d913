"""A pytest plugin: the mark `engine`, for quick tests that need only Python."""

import pytest

from tests.harness.game import ROOT

_NAMES = "core api protocol formats recordings scenarios bridge/net test_testing.py"
_PLACES = [ROOT / "tests" / name for name in _NAMES.split()]
_OTHER_PROGRAMS = {"godot", "transport", "chromium"}


def pytest_configure(config):
    config.addinivalue_line("markers", "engine: needs only Python; the harness sets it")


def pytest_itemcollected(item):
    is_python = isinstance(item, pytest.Function)
    if is_python and _is_listed(item.path) and _OTHER_PROGRAMS.isdisjoint(item.fixturenames):
        item.add_marker("engine")


def pytest_ignore_collect(collection_path, config):
    """Every worker would spend seconds on importing the rest."""
    if _runs_alone(config) and collection_path.is_file() and not _is_listed(collection_path):
        return True
    return None


@pytest.hookimpl(wrapper=True, optionalhook=True)
def pytest_xdist_auto_num_workers(config):
    """The other tests spend much of their time waiting: for frames, peers, or a shared build."""
    cores = yield
    return cores if _runs_alone(config) else 2 * cores


def _is_listed(path):
    return any(map(path.is_relative_to, _PLACES))


def _runs_alone(config):
    return config.option.markexpr == "engine"
