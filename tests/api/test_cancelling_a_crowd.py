"""Finding a source's pings costs the same however many others are live."""

import gc
import math
import sys

import pytest

from pings_py import World
from tests.core.support import Noise


def lines_run_by(work):
    lines = []

    def trace(*_):
        lines.append(None)
        return trace

    before = sys.gettrace()
    gc.disable()  # A collection runs the callbacks and finalizers of other tests.
    sys.settrace(trace)
    try:
        work()
    finally:
        sys.settrace(before)
        gc.enable()
    return len(lines)


@pytest.mark.parametrize("make_source", [World.add_anchor, lambda _: object()])
def test_cancel_from_looks_at_no_other_ping(make_source):
    def cost_among(count):
        world = World()
        sources = [make_source(world) for _ in range(count)]
        pings = [world.emit(Noise(duration=math.inf), source) for source in sources]
        cost = lines_run_by(lambda: world.cancel_from(sources[0]))
        assert world.get_live() == pings[1:]
        return cost

    assert cost_among(200) == cost_among(20)
