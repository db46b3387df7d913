import os
from types import SimpleNamespace

import pytest

from tests.harness import shared

YARD = "res://scenes/yard/yard.tscn"
# Into the second round of the story. `python tools/dev.py soak` plays ten minutes.
SECONDS = int(os.environ.get("PINGS_SOAK_YARD_SECONDS", "100"))


@pytest.fixture(scope="session")
def long_play(demos, pytestconfig):
    """The `story` and the recording's `file` of one run of the yard, which lasts `seconds`."""
    file = demos.path.with_name("yard.pings")

    def play():
        options = {"env": {"PINGS_RECORD": file}, "timeout": 60 + SECONDS}
        return demos.run_scene(YARD, "--autoplay", f"--seconds={SECONDS}", **options).lines

    story = shared.once(pytestconfig, "long play", play)
    return SimpleNamespace(story=story, file=file, seconds=SECONDS)
