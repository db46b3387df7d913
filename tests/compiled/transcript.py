"""Prints a digest of all that the engine says in each of many games, a line for each.

It needs only numpy, so that any Python on any platform can be compared with another.
"""

import ctypes
import hashlib
import random
import sys
import tempfile
import weakref
from pathlib import Path

import numpy as np

from pings_py import compiled
from pings_py.protocol import typed
from pings_py.protocol.variant import decode, encode
from pings_py.protocol.wire import to_plain
from pings_py.recordings.player import Player
from tests.scenarios.random_games import FEATURES
from tests.scenarios.random_senses import SENSES, random_senses
from tests.scenarios.runner import Runner

RELEASED = Path(__file__).parents[1] / "released"


def crowd(seed):
    """Enough listeners for a grid, at places that float32 has to round."""
    dice = random.Random(seed)

    def place():
        return [dice.uniform(-60, 60), dice.uniform(-3, 3), dice.uniform(-60, 60)]

    ops = []
    for number in range(400):
        name, handler = f"l{number}", {"type": "Ping", "by_chance": number % 3 == 0}
        ops += [{"op": "listener", "name": name, "position": place(), "radius": dice.random()}]
        ops += [{"op": "respond", "name": f"r{number}", "listener": name, "handlers": [handler]}]
    for step in range(4):
        for number in range(40):
            ops.append({"op": "move", "target": f"l{dice.randrange(400)}", "position": place()})
            ping = {"op": "emit", "name": f"p{step}.{number}", "type": "Noise", "position": place()}
            ping["falloff"] = dice.choice(["LINEAR", "SMOOTH", "INVERSE_SQUARE"])
            ops.append(ping | {"radius": dice.uniform(1, 15), "duration": dice.choice([0, 0.2])})
        ops.append({"op": "step", "dt": 0.1})
    return {"name": f"crowd {seed}", "ops": ops}


def games():
    everything = {*FEATURES, *SENSES, "chance"}
    for seed in range(12):
        # Budgets and limits make a game quiet, so most go without.
        throttles = {"budgets", "delivery_limit"} if seed % 3 else set()
        yield random_senses(seed, everything - throttles, steps=40)
    yield crowd(1)


def replayed(recording):
    player, said = Player(recording), []
    while not player.is_done:
        turns = player.advance()
        said += [encode(to_plain(reply)) for turn in turns for _, reply in turn.exchanges]
    return [*said, encode([decode(reply) for reply in said]), player.mismatch.encode()]


def played(game, recording):
    runner = Runner(game)
    runner.world.start_recording(recording)
    log = runner.play()
    runner.world.stop_recording()
    return [repr(log).encode(), *replayed(recording)]


class Borrowed:
    """Like a compiled view, it doesn't keep its array alive. But it fails once that has gone."""

    def __init__(self, view, owner):
        memory = (ctypes.c_char * view.nbytes).from_address(np.asarray(view).ctypes.data)
        self._items, self._owner = memoryview(memory).cast("B").cast(view.format), owner

    def __len__(self):
        return len(self._items)

    def __getitem__(self, index):
        assert self._owner() is not None, "this view has outlived its array"
        return self._items[index]

    def __setitem__(self, index, item):
        assert self._owner() is not None, "this view has outlived its array"
        self._items[index] = item


def make_views_borrow():
    owning = typed._view

    def borrowing(array, *kind):
        view = owning(array, *kind)
        while isinstance(array.base, np.ndarray):
            array = array.base
        return Borrowed(view, weakref.ref(array)) if array.base is None and view else view

    typed._view = borrowing


def tell(name, said):
    print(f"{name}: {len(said)} parts, {hashlib.sha256(b''.join(said)).hexdigest()[:16]}")


if __name__ == "__main__":
    make_views_borrow()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for game in games():
            tell(game["name"], played(game, Path(folder, f"{game['name']}.pings")))
    for file in sorted(RELEASED.glob("*/recordings/*.pings")):
        tell(file.relative_to(RELEASED).as_posix(), replayed(file))
    print(compiled.complaint() or "compiled", file=sys.stderr)
