"""One set of scenarios gives the same logs in Python, in Godot embedded and over the pipe."""

import json
from pathlib import Path

import pytest

from tests.engine import reference
from tests.scenarios import runner
from tests.scenarios.random_games import FEATURES, random_game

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


@pytest.mark.parametrize("play", [runner.play, reference.play], ids=["python", "reference"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_a_case_gives_the_log_that_was_worked_out_for_it(case, play):
    assert play(case) == case["expect"]


def test_godot_gives_the_same_logs_as_python(game, transport, tmp_path):
    scenarios = CASES + RANDOM_GAMES
    given, taken = tmp_path / "scenarios.json", tmp_path / "logs.json"
    given.write_text(json.dumps(scenarios))
    script = "res://tests/scenarios/play_all.gd"
    game.run_script(script, given, taken, transport=transport, timeout=180)
    report = json.loads(taken.read_text())

    assert report["transports"] == [transport]
    assert sum(entry[0] == "heard" for log in report["logs"].values() for entry in log) > 2000
    for scenario in scenarios:
        assert report["logs"][scenario["name"]] == runner.play(scenario), scenario["name"]
