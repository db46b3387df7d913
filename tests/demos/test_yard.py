import json
import re
import shutil
from pathlib import Path

import pytest

from tests.demos.conftest import YARD
from tests.demos.story import between, mentioning
from tests.harness import shared
from tests.harness.game import Game

HERE = Path(__file__).parent
CARELESS, SNEAKY = "A careless run.", "A sneaky run."
TIMEOUT = 180  # Each run has over a minute of play.

NAME_THE_PHYSICS = """extends Node3D
func _ready():
	print(get_world_3d().direct_space_state.get_class())
	add_child(load("%s").instantiate())
"""


@pytest.mark.parametrize(
    ("engine", "transport"), [("Jolt Physics", "embedded"), ("GodotPhysics3D", "process")]
)
def test_the_story_is_the_same_on_each_physics_engine_and_transport(
    demos, long_play, tmp_path, engine, transport
):
    game = Game(demos.godot, tmp_path / "project")
    shutil.copytree(demos.path, game.path, ignore=shutil.ignore_patterns("scratch"))
    game.write("override.cfg", f'[physics]\n3d/physics_engine="{engine}"\n')
    options = {"transport": transport, "timeout": TIMEOUT}
    lines = game.run_script(NAME_THE_PHYSICS % YARD, "--autoplay", **options).lines
    [physics] = mentioning(lines, "DirectSpaceState3D")
    assert physics.startswith(engine[:4])
    story = lines[lines.index(physics) + 1 :]
    assert story == [CARELESS, *between(long_play.story, CARELESS, CARELESS)]


def test_the_careless_run_is_caught(long_play):
    story = between(long_play.story, CARELESS, SNEAKY)
    assert between(story, "Player throws a bottle", "Player's gun fires") == [
        "Gate Guard hears a bottle and is searching.",
        "Yard Guard hears a bottle and is searching.",
        "Gate Guard gives up.",
        "Yard Guard gives up.",
    ]
    shot = between(story, "Player's gun fires", "Player's gun drops")
    assert len(mentioning(shot, "hears a gun")) == 4
    assert shot[-1] == "South Lamp goes out."
    alarm = mentioning(story, "spots the player and raises the alarm")[0]
    shouter = alarm.partition(" spots")[0]
    assert f"Clerk is told by {shouter} and is searching." in story[story.index(alarm) :]
    assert story[-1].endswith("Guard catches the player.")


def test_the_sneaky_run_wins_unseen(long_play):
    # It follows a restart, so the lamp that was shot out is lit again.
    assert between(long_play.story, SNEAKY, CARELESS) == [
        "South Lamp goes out.",
        "The door opens.",
        "Vault Lamp goes out.",
        "Player has the strongbox.",
        "Player gets away unseen!",
    ]


@pytest.fixture
def staged(demos, pytestconfig):
    def play():
        stage = (HERE / "yard_stage.gd").read_text()
        return json.loads(demos.run_script(stage, timeout=TIMEOUT).lines[-1])

    return shared.once(pytestconfig, "situations in the yard", play)


def test_patrols_are_on_the_navigation_mesh_and_keep_a_steady_speed(staged):
    assert staged["off_the_mesh"] < 0.01
    assert staged["walked"] == pytest.approx(10, abs=0.05)


def test_the_gate_is_no_way_out_without_the_strongbox(staged):
    assert staged["empty_handed"] == []


@pytest.mark.parametrize(
    ("situation", "words"),
    [
        ("standing", "It saw 1 of 3 points"),
        ("crouching", "Level/Walls"),
        ("glass", "It saw 3 of 3 points"),
        ("door", "Doorway/Door"),
        ("tent", "Level/Tent"),
        ("thicket", "walls 0.15"),
    ],
)
def test_what_hides_the_player(staged, situation, words):
    why = staged[situation]["why"]
    assert words in why
    assert (" got " in why) == (situation in ("standing", "glass", "thicket"))


def test_a_guard_who_shines_his_torch_on_a_bush_makes_nothing_of_the_player_in_it(staged):
    assert (staged["in_a_bush"], staged["before_a_bush"]) == (0, "alerted")


def test_a_lamp_goes_out_for_the_guards_and_for_the_gem(staged):
    def summary(look):
        return float(re.search(r"light (\d\.\d\d)", look["why"])[1]), look["gem"], look["prompt"]

    assert summary(staged["lit"]) == (1, "Lit", "Put out the lamp")
    assert summary(staged["dark"]) == (0.1, "Dark", "")


def test_the_shut_door_muffles_a_step(staged):
    shut, opened = staged["clerk_hears"]
    assert shut == pytest.approx(0.3 * opened)


def test_the_camera_radios_every_guard_and_can_be_shot(staged):
    story = staged["camera"]
    assert "Security Camera spots the player and raises the alarm." in story
    assert len(mentioning(story, "is told by Security Camera and is searching")) == 4
    assert story[-1] == "The security camera is shot down."


def test_only_the_ancestor_filter_keeps_the_guards_gun_from_reloading(staged):
    assert mentioning(staged["guns"], "reloads") == [
        *["Player's gun reloads."] * 2,
        "Store Guard's gun reloads.",
    ]


def test_a_dropped_gun_lures_a_guard_once(staged):
    assert between(staged["guns"], "Player's gun drops", "Player's gun is back") == [
        "Store Guard finds a gun and is searching.",
        "Store Guard gives up.",
    ]
    assert (staged["still_pulsing"], staged["pulsing_in_hand"]) == (1, 0)


def test_a_guard_chases_searches_and_goes_back_to_his_patrol(staged):
    assert mentioning(staged["escape"], "Yard Guard ")[:3] == [
        "Yard Guard sees something and is suspicious.",
        "Yard Guard sees something and is searching.",
        "Yard Guard spots the player and raises the alarm.",
    ]
    assert [line for line in staged["escape"] if line.startswith("Yard Guard")][3:] == [
        "Yard Guard has lost the player.",
        "Yard Guard gives up.",
    ]
    assert staged["chased_to"] < 1
    assert staged["off_patrol"] < 0.01


def test_with_seconds_it_plays_on(long_play):
    story = long_play.story
    assert story.count(CARELESS) == 2
    assert story[-1] == "Played for 100.0 seconds."


def test_seconds_must_be_a_positive_number(demos):
    complaint = '--seconds needs a positive number, not "soon"'
    demos.run_scene(YARD, "--autoplay", "--seconds=soon", expect=[complaint], exit_code=2)


def test_the_main_scene_answers_real_keys(demos, display):
    if not shutil.which("xdotool"):
        pytest.skip("needs xdotool")
    story = demos.run_script((HERE / "typist.gd").read_text(), display=display).lines
    assert mentioning(story, "Player's gun") == [
        "Player's gun is empty.",
        "Player's gun reloads.",
        "Player's gun fires.",
        "Player's gun drops to the ground.",
        "Player's gun is back in hand.",
    ]
    assert mentioning(story, "Step of") == [
        "Step of radius 1.0, going left.",
        "Step of radius 5.0, going right.",
        "Step of radius 10.0, going left.",
    ]
    assert "Restarted." in story
