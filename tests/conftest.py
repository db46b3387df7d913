"""Load the Godot test harness, which docs/own-tests.md describes."""

import pytest

from tests.core.support import Yard

pytest_plugins = [
    "tests.harness.fixtures",
    "tests.harness.wine",
    "tests.harness.collection",
    "tests.harness.engine_tests",
    "tests.harness.no_skips",
]


@pytest.fixture
def yard():
    return Yard()
