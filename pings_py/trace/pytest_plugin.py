"""The fixtures that pytest finds by itself once the package is installed."""

import os
from collections.abc import Callable, Iterator

import pytest

from ..api.world import World
from ..testing import Recording, Spy


@pytest.fixture
def world() -> Iterator[World]:
    """An empty `World`, with seed 0 and history on."""
    world = World()
    yield world
    world.stop_recording()


@pytest.fixture
def spy() -> type[Spy]:
    """`spy(listener, type, response)` adds a responder that notes what it gets."""
    return Spy


@pytest.fixture
def load_recording(request: pytest.FixtureRequest) -> Callable[[str | os.PathLike[str]], Recording]:
    """`load_recording(path)` opens a recording, by a path that is relative to the test's file."""
    return lambda path: Recording(request.path.parent / path)
