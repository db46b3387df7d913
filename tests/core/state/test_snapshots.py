"""A snapshot of the core plus the later commands gives the same replies as the original run."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pings_py.core.engine import Engine
from pings_py.core.state.snapshot import Snapshot, restore, take_snapshot
from pings_py.formats.codec import codec_of
from pings_py.protocol import variant, wire
from pings_py.protocol.commands import RayResults, Step
from tests.core.support import seeded
from tests.scenarios.random_games import FEATURES, random_game
from tests.scenarios.random_senses import SENSES, random_senses
from tests.scenarios.runner import Runner


def over_the_wire(plain):
    return variant.decode(variant.encode(plain))


def frozen(value):
    """Plain values that compare with ==."""
    if isinstance(value, Snapshot):
        return frozen(codec_of(Snapshot).write(value))
    if isinstance(value, np.ndarray):
        return value.tolist()
    if isinstance(value, dict):
        return {key: frozen(each) for key, each in value.items()}
    if isinstance(value, (list, tuple)):
        return [frozen(each) for each in value]
    return value


def meaning(reply):
    """A reply, without the columns that hold only their default: those are optional."""
    name, fields = frozen(wire.to_plain(reply))
    rows = (fields or {}).get("rows", {})
    for column, default in (("is_global", False), ("link", -1)):
        if all(value == default for value in rows.get(column, ())):
            rows.pop(column, None)
    return name, fields


def record(game):
    """Each command with its reply, and the snapshots from just before and after each step."""
    runner = Runner(game)
    host = runner.world._host
    tell, exchanges, snapshots = host.tell, [], {}

    def tap(command):
        if isinstance(command, Step):
            snapshots[len(exchanges)] = take_snapshot(host.engine.state)
        reply = tell(command)
        exchanges.append((command, meaning(reply)))
        if isinstance(command, (Step, RayResults)) and not host.engine.is_busy:
            snapshots[len(exchanges)] = take_snapshot(host.engine.state)
        return reply

    host.tell = tap
    runner.play()
    return exchanges, snapshots


@pytest.mark.parametrize("wired", [False, True], ids=["in memory", "over the wire"])
@seeded(20)
@given(
    seed=st.integers(0, 2**32),
    left_out=st.sets(st.sampled_from(FEATURES), max_size=3),
    moments=st.sets(st.integers(0, 39), min_size=2, max_size=2),
)
def test_a_restored_core_carries_on_alike(wired, seed, left_out, moments):
    follow(random_game(seed, {*FEATURES, "chance"} - left_out), wired, moments)


@pytest.mark.parametrize("wired", [False, True], ids=["in memory", "over the wire"])
@pytest.mark.parametrize("seed", range(6))
def test_it_keeps_who_is_awake_what_waits_for_a_ray_and_what_is_remembered(wired, seed):
    # History is no part of a snapshot, so these games ask no questions.
    left_out = {"questions", *(["budgets", "delivery_limit"] if seed % 2 else [])}
    follow(random_senses(seed, {*FEATURES, *SENSES} - left_out), wired, {10, 21})


def follow(game, wired, moments):
    exchanges, snapshots = record(game)
    for moment, start in enumerate(snapshots):
        # Every snapshot is followed for a while, and some to the end of the game.
        end = None if moment in moments else start + 6
        codec, snapshot = codec_of(Snapshot), snapshots[start]
        engine = Engine(
            restore(codec.read(over_the_wire(codec.write(snapshot))) if wired else snapshot)
        )
        for command, reply in exchanges[start:end]:
            told = wire.to_command(over_the_wire(wire.to_plain(command))) if wired else command
            assert meaning(engine.handle(told)) == reply


def test_a_snapshot_is_untouched_by_what_follows():
    exchanges, snapshots = record(random_game(3, FEATURES))
    start = sorted(snapshots)[10]
    before = frozen(snapshots[start])
    engine = Engine(restore(snapshots[start]))
    assert frozen(take_snapshot(engine.state)) == before
    for command, _ in exchanges[start:]:
        engine.handle(command)
    assert frozen(take_snapshot(engine.state)) != before
    assert frozen(snapshots[start]) == before


def test_a_restored_core_knows_that_a_source_has_gone():
    ops = [
        {"op": "anchor", "name": "radio", "position": [0, 0, 0]},
        {"op": "emit", "name": "music", "type": "Noise", "source": "radio", "duration": "inf"},
        {"op": "step", "dt": 1},
        {"op": "remove", "target": "radio"},
        {"op": "step", "dt": 1},
    ]
    _, snapshots = record({"ops": ops})
    just_before_the_last_step = list(snapshots.values())[-2]
    assert len(Engine(restore(just_before_the_last_step)).handle(Step(1)).ended) == 1
