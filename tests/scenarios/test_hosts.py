"""One set of scenarios gives the same logs in Python, in Godot embedded and over the pipe."""

import json
from collections import Counter
from pathlib import Path

import pytest

from tests.core import reference
from tests.harness.shared import once
from tests.scenarios import runner
from tests.scenarios.random_games import FEATURES, random_game
from tests.scenarios.random_minds import random_minds
from tests.scenarios.random_senses import SENSES, random_senses

CASES = [
    {"name": path.stem, **json.loads(path.read_text())}
    for path in sorted((Path(__file__).parent / "cases").glob("*.json"))
]
# Budgets and limits make a game quiet, so every other one goes without.
_THROTTLES = {"budgets", "delivery_limit"}
RANDOM_GAMES = [
    random_game(seed, {*FEATURES, "chance"} - (_THROTTLES if seed % 2 else set()), steps=40)
    for seed in range(20)
]
# Headless Godot draws nothing, so nothing is ever visible there.
_EVERYTHING = {*FEATURES, *SENSES, "chance"} - {"visibility"}
SENSES_GAMES = [
    random_senses(seed, _EVERYTHING - (_THROTTLES if seed % 4 else set()), steps=40)
    for seed in (*range(11), 20, 24)  # The last two are there for teams and walls.
]
MINDS_GAMES = [random_minds(seed, steps=60) for seed in range(8)]
SCENARIOS = CASES + RANDOM_GAMES + SENSES_GAMES + MINDS_GAMES


@pytest.fixture
def pythons_logs(pytestconfig):
    def play_all():
        return {each["name"]: runner.play(each) for each in SCENARIOS}

    return once(pytestconfig, "Python's logs", play_all)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_a_case_gives_the_log_that_was_worked_out_for_it(case):
    assert runner.play(case) == case["expect"]
    if not case.get("senses"):
        assert reference.play(case) == case["expect"]


def test_the_games_use_every_sense(pythons_logs):
    logs = [entry for game in SENSES_GAMES for entry in pythons_logs[game["name"]]]
    kinds = Counter(entry[4] if entry[0] == "explained" else entry[0] for entry in logs)
    for kind in ("active", "ai", "update", "from", "noticed", "forgotten", "foretold"):
        assert kinds[kind] > 20, kind
    assert {"rooms", "cone", "wall", "ray_budget", "team", "layers"} <= kinds.keys()


def test_the_games_use_all_of_a_mind(pythons_logs):
    logs = [entry for game in MINDS_GAMES for entry in pythons_logs[game["name"]]]
    assert len({tuple(entry[5:]) for entry in logs if entry[0] == "stage"}) >= 7
    beliefs = [entry for entry in logs if entry[0] == "believes"]
    assert sum(entry[3] is None for entry in beliefs) > 10, "with no source"
    assert sum(entry[6] is not None for entry in beliefs) > 10, "told by another"
    assert any(any(entry[-3:]) for entry in beliefs), "moving"


def test_godot_gives_the_same_logs_as_python(pythons_logs, game, transport, tmp_path):
    given, taken = tmp_path / "scenarios.json", tmp_path / "logs.json"
    given.write_text(json.dumps(SCENARIOS))
    script = "res://tests/scenarios/play_all.gd"
    game.run_script(script, given, taken, transport=transport, timeout=180)
    report = json.loads(taken.read_text())

    assert report["transports"] == [transport]
    assert sum(entry[0] == "heard" for log in report["logs"].values() for entry in log) > 2000
    assert len(pythons_logs) == len(SCENARIOS)
    for name, log in pythons_logs.items():
        assert report["logs"][name] == log, name
