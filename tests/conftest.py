"""Load the Godot test harness, which docs/contributing.md describes."""

import pytest

from tests.core.support import Yard

pytest_plugins = [
    "tests.godot.harness.fixtures",
    "tests.godot.harness.collection",
    "tests.godot.harness.no_skips",
]


@pytest.fixture
def yard():
    return Yard()
