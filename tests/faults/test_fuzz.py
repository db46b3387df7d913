"""Spoilt input gives a value or the reader's one error. `python tools/dev.py fuzz` runs it long."""

import copy
import faulthandler
import json
import math
import os
import random
import tracemalloc
from collections import Counter

import numpy as np
import pytest

from pings_py import SaveError
from pings_py.pages.history import render_page
from pings_py.protocol.variant import WireError, decode, encode
from pings_py.protocol.wire import to_command
from pings_py.testing import Recording, RecordingError
from tests.recordings.support import frames_of, write_frames
from tests.recordings.test_reading import SAMPLE
from tests.saves.town import Town

CASES = int(os.environ.get("PINGS_FUZZ_CASES", "75"))
MOST_BYTES = 200 << 20
HUNG_AFTER = 60
ODD = [
    None,
    True,
    -1,
    0,
    3,
    2**24 - 1,
    2**31,
    2**48,
    2**63 - 1,
    -(2**63),
    0.5,
    1e308,
    math.nan,
    math.inf,
]
ODD += ["", "nan", "9" * 5000, "\0", [], {}, [[]], {"dict": [[[], 1]]}, {"object": "walker 0"}]


def places(value):
    """Each container in a value, with each of its keys."""
    if isinstance(value, (dict, list)):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def spoil_value(value, dice):
    value = copy.deepcopy(value)
    for _ in range(dice.randint(1, 2)):
        everywhere = list(places(value)) or [([None], 0)]
        holder, key = dice.choice(everywhere)
        if isinstance(old := holder[key], np.ndarray) and old.size and dice.random() < 0.8:
            with np.errstate(all="ignore"):
                old.flat[dice.randrange(old.size)] = np.float64(dice.choice(ODD[1:14])).astype(
                    old.dtype
                )
        elif (way := dice.random()) < 0.15:
            del holder[key]
        else:
            other, its_key = dice.choice(everywhere)
            holder[key] = copy.deepcopy(other[its_key] if way < 0.4 else dice.choice(ODD))
    return value


def spoil_bytes(data, dice):
    data = bytearray(data)
    for _ in range(dice.randint(1, 3)):
        start = dice.randrange(len(data) + 1)
        word = dice.choice([dice.randbytes(1), b"\xff\xff\xff\x7f", b"\xff" * 4, b"", bytes(4)])
        data[start : start + dice.choice([len(word), len(word), 9])] = word
    return bytes(data)


def fuzz(attempt, error, cases):
    """Calls `attempt(dice)` for each seed, and demands that some inputs pass and some don't."""
    outcomes = Counter()
    tracemalloc.start()
    try:
        for seed in range(cases):
            faulthandler.dump_traceback_later(HUNG_AFTER, exit=True, file=2)
            tracemalloc.reset_peak()
            try:
                attempt(random.Random(seed))
                outcomes["value"] += 1
            except error:
                outcomes["refused"] += 1
            except Exception as failure:
                failure.add_note(f"seed {seed}")
                raise
            assert tracemalloc.get_traced_memory()[1] < MOST_BYTES, f"seed {seed}"
    finally:
        faulthandler.cancel_dump_traceback_later()
        tracemalloc.stop()
    print(dict(outcomes))
    assert outcomes.keys() == {"value", "refused"}


@pytest.fixture
def frames(tmp_path):
    town = Town()
    town.play(0, 20)
    town.start_recording(tmp_path / "town.pings")
    town.play(20, 24)
    town.stop_recording()
    return frames_of(tmp_path / "town.pings")


@pytest.mark.filterwarnings("ignore:.*encountered in cast")
def test_the_wire(frames):
    commands = [entry[:2] for frame in frames[1:-1] for entry in frame]

    def attempt(dice):
        command = dice.choice(commands)
        if dice.random() < 0.5:
            to_command(decode(spoil_bytes(encode(command), dice)))
        else:
            to_command(decode(encode(spoil_value(command, dice))))

    fuzz(attempt, WireError, 20 * CASES)


def use_in_every_way(path):
    recording = Recording(path, follows_moves=True)
    recording.replay()
    render_page(path)
    recording.deliveries()
    for ping in recording.pings()[:2]:
        for listener in list(recording.listener_names)[:2]:
            recording.explain(ping, f"#{listener >> 24}")
    if recording.pings("Footstep"):
        recording.replay({"Footstep.radius": 3})


def test_recordings(frames, tmp_path):
    file, originals = tmp_path / "spoilt.pings", [frames, frames_of(SAMPLE)]

    def attempt(dice):
        frames = dice.choice(originals)
        spoilt, which = list(frames), dice.randrange(len(frames))
        spoilt[which] = spoil_value(frames[which], dice)
        write_frames(file, spoilt)
        if dice.random() < 0.1:
            file.write_bytes(spoil_bytes(file.read_bytes(), dice))
        use_in_every_way(file)

    fuzz(attempt, RecordingError, CASES)


def test_saves():
    town = Town()
    town.play(0, 30)
    save = town.save_state()
    whole = json.dumps(save)

    def attempt(dice):
        game = Town()
        before = game.save_state()
        try:
            game.load_state(spoil_value(json.loads(whole), dice))
        except SaveError:
            assert game.save_state() == before
            raise
        # The town's own responders expect the fields that it gave its pings.
        for ping in game.get_live():
            vars(ping).update(text="", about=game.walkers[0])
        for _ in range(3):
            game.step(0.2)
        try:
            game.load_state(json.loads(json.dumps(game.save_state(), allow_nan=False)))
        except SaveError as error:
            raise AssertionError("the game can't load its own save") from error

    fuzz(attempt, SaveError, CASES)
