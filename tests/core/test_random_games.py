"""Random games give the same log on the engine as on the plain reference model."""

import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.core import reference
from tests.core.support import seeded
from tests.scenarios import runner
from tests.scenarios.random_games import FEATURES, random_game, shorten

MIXES = {
    "time": {"schedules", "answers", "changes"},
    "hub": {"schedules", "budgets", "categories", "merging"},
    "churn": {"schedules", "budgets", "changes", "filters", "mid_step", "send"},
    "chains": {"schedules", "answers", "forwards", "send", "mid_step"},
    "everything": set(FEATURES),
}


def differs(game):
    return runner.play(game) != reference.play(game)


@pytest.mark.parametrize("mix", MIXES)
@seeded(70)
@given(seed=st.integers(0, 2**32), extras=st.sets(st.sampled_from(FEATURES), max_size=3))
def test_the_engine_follows_the_rules(mix, seed, extras):
    game = random_game(seed, MIXES[mix] | extras)
    if differs(game):
        game = shorten(game, differs)
        assert runner.play(game) == reference.play(game), json.dumps(game)
        pytest.fail(f"two runs of this game differ: {json.dumps(game)}")


def test_the_games_are_busy_enough_to_prove_something():
    seen = Counter()
    for seed in range(30):
        for entry in reference.play(random_game(seed, FEATURES)):
            seen[entry[0]] += 1
            if entry[0] == "heard":
                seen["forwarded"] += entry[-1] is not None
            elif entry[0] == "answer":
                seen[entry[3]] += 1
            elif entry[0] == "sent":
                seen["consumed send"] += entry[-1]
    assert seen["heard"] > 30 * 50
    assert seen["forwarded"] > 30 * 10
    for kind in ("ACKNOWLEDGE", "SOFT_ACKNOWLEDGE", "CONSUME", "CLAIM", "consumed send"):
        assert seen[kind] > 20, kind
