"""Planning in batches changes none of the replies."""

import random

import pytest

from pings_py import Response
from pings_py.core.planning import planner
from pings_py.protocol.commands import Step
from tests.core.state.test_snapshots import meaning
from tests.core.support import Blast, Noise, Yard, at

ODD_PINGS = [{"delay": 0.2}, {"duration": 0.2}, {"priority": 1}, {"merges": True}]


def play(seed):
    """Mostly one-off pings, among chains, answers and limits. Returns all that can be seen."""
    rng = random.Random(seed)
    yard = Yard(max_deliveries=rng.choice([60, 1000]), seed=seed)
    seen = []
    yard._host.tap = lambda command, reply: (
        isinstance(command, Step) and seen.append(meaning(reply))
    )
    answers = [None] * 5 + list(Response)
    guards = [yard.guard(str(x), 3 * x, answer=rng.choice(answers)) for x in range(12)]
    for index, guard in enumerate(guards[::2]):
        relay = yard.guard(f"relay {index}", 1000)
        guard.forward_to(relay)
        relay.forward_to(yard.guard(f"end {index}", 1000))
    yard.responder(guards[0], "echo", then=lambda _: rng.random() < 0.2 and yard.emit(Noise()))
    for step in range(25):
        pings = []
        for _ in range(rng.randrange(6)):
            options = rng.choice(ODD_PINGS) if rng.random() < 0.04 else {}
            kind, category = rng.choice([Noise, Blast]), rng.choice(["a", "b"])
            ping = kind(position=at(rng.uniform(0, 36)), category=category, **options)
            pings.append(yard.emit(ping))
        if pings and rng.random() < 0.2:
            seen.append(yard.get_stats())
            rng.choice(pings).cancel()
        if step > 12 and rng.random() < 0.3:
            yard.set_budget(rng.choice([-1, -1, -1, 0, 2]), rng.choice([None, "a"]))
        seen += [yard.run(), [ping.is_live for ping in pings], yard.get_stats()]
        seen += [str(yard.explain(ping, guards[3])) for ping in pings[:1]]
    return seen


@pytest.mark.filterwarnings("ignore::pings_py.PingWarning")
@pytest.mark.parametrize("seed", range(4))
def test_a_table_is_the_same_wherever_its_batches_were_cut(seed, monkeypatch):
    whole = play(seed)
    assert any(isinstance(each, tuple) and "links" in each[1] for each in whole)
    monkeypatch.setattr(planner, "_BATCH_ROWS", 30)
    assert play(seed) == whole
