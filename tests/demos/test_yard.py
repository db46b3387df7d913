import re
import shutil
from pathlib import Path

import pytest

from tests.demos.conftest import YARD
from tests.demos.story import between, mentioning
from tests.harness.game import Game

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
    lines = game.run_script(NAME_THE_PHYSICS % YARD, "--autoplay", transport=transport).lines
    [physics] = mentioning(lines, "DirectSpaceState3D")
    assert physics.startswith(engine[:4])
    story = lines[lines.index(physics) + 1 :]
    assert story == first_round(long_play)


def first_round(long_play):
    opening = "Player sneaks past the store."
    return [opening, *between(long_play.story, opening, opening)]


def test_the_yard_tells_its_story(long_play):
    story = first_round(long_play)

    # The same stretch at three gaits: only the ping's radius differs.
    assert between(story, "Player sneaks past", "Player walks past") == []
    [walking] = between(story, "Player walks past", "Player runs past")
    assert re.fullmatch(r"Store Guard hears footsteps at \d+% and looks round\.", walking)
    [running, _] = between(story, "Player runs past", "Player sneaks up")
    assert re.fullmatch(r"Store Guard hears footsteps at \d+% and investigates\.", running)

    assert mentioning(story, "reloads") == ["Player's gun reloads."]
    reload = between(story, 'The HUD reads "Not loaded"', 'The HUD reads "6 rounds"')
    assert len(mentioning(reload, "Gate Guard hears a reload")) == 1
    shot = between(story, "Player's gun fires", 'The HUD reads "5 rounds"')
    assert len(mentioning(shot, "hears a shot")) == 4

    assert sorted(mentioning(story, "notices the dropped gun")) == [
        "Gate Guard notices the dropped gun.",
        "Patrol Guard notices the dropped gun.",
        "Store Guard notices the dropped gun.",
    ]
    assert mentioning(story, "the gun still pulses, and 3 guards know of it")
    assert between(story, "Player's gun is back", "Player aims") == ["0 dropped guns are pulsing."]
    assert "Store Guard catches the player, who must start again." in story

    bottle = between(story, "Player throws a bottle that 3 will hear", "The door opens")
    assert len(mentioning(bottle, "hears a bottle")) == 3
    assert "via a door" in mentioning(bottle, "Clerk")[0]
    assert mentioning(story[story.index("The door opens.") :], "Clerk")[-3:] == [
        "Clerk spots the player.",
        "Clerk searches where the player was last.",
        "Clerk gives up and goes back.",
    ]

    assert between(story, "Player aims behind", "Patrol Guard hears a bottle") == [
        "Player throws a bottle that 1 will hear."
    ]
    [muffled] = story[story.index("Player runs behind the tent.") + 1 :]
    assert re.fullmatch(r"Gate Guard hears footsteps at \d+% and looks round\.", muffled)
    assert between(story, "Player runs behind the low wall", "Player runs behind the tent") == []


def test_an_open_door_lets_more_through_and_the_strongbox_can_be_taken(demos):
    script = """extends Node
func _ready():
	var yard = load("%s").instantiate()
	add_child(yard)
	var player = yard.get_node("Player")
	player.position = Vector3(-9, 0, -1.5)
	var smash = player.get_node("Thrower").smash
	for is_open in [false, true]:
		yard.get_node("Level/Store/Door").is_open = is_open
		await get_tree().create_timer(1).timeout
		for pair in Pings.preview(smash, player):
			if pair[0].get_parent().name == "Clerk":
				print("clerk ", pair[1].attenuation, " ", pair[1].origin)
	player.position = Vector3(-11, 0, -5.5)
	player.get_node("WantsPickUp").emit()
	await get_tree().create_timer(0.2).timeout
	get_tree().quit()
"""
    lines = demos.run_script(script % YARD).lines
    shut, opened = (line.split(" ", 2) for line in mentioning(lines, "clerk "))
    assert float(shut[1]) == pytest.approx(0.3 * float(opened[1]))
    assert shut[2] == opened[2] == "(-5.95, 1.0, -2.95)"
    assert mentioning(lines, "has the strongbox")


def test_only_the_ancestor_filter_keeps_the_guards_gun_from_reloading(demos):
    script = """extends Node
func _ready():
	var yard = load("%s").instantiate()
	yard.get_node("GateGuard/Gun/Listener/Grip").ancestors_only = false
	add_child(yard)
"""
    story = demos.run_script(script % YARD, "--autoplay", "--seconds=15").lines
    assert mentioning(story, "reloads") == ["Player's gun reloads.", "Gate Guard's gun reloads."]


def test_with_seconds_it_plays_on(long_play):
    story = long_play.story
    assert story.count("Player sneaks past the store.") == 2
    assert story[-1] == "Played for 100.0 seconds."


def test_seconds_must_be_a_positive_number(demos):
    complaint = '--seconds needs a positive number, not "soon"'
    demos.run_scene(YARD, "--autoplay", "--seconds=soon", expect=[complaint], exit_code=2)


def test_the_floors_have_colliders_at_foot_level_and_the_stores_walls_stop_the_player(demos):
    script = """extends Node
func _ready():
	var yard = load("%s").instantiate()
	var player = yard.get_node("Player")
	player.position = Vector3(-12, 0, -5)
	add_child(yard)
	yard.get_node("CameraRig").rotation.y = 0
	Input.action_press("down")
	await get_tree().create_timer(2).timeout
	for foot in [player.position, Vector3(0.5, 0, 0.5)]:
		var down = PhysicsRayQueryParameters3D.create(foot + Vector3.UP, foot + Vector3.DOWN, 1)
		var hit = yard.get_world_3d().direct_space_state.intersect_ray(down)
		print(hit.collider.name, " ", absf(hit.position.y - foot.y) < 0.001)
	print(player.position.z)
	get_tree().quit()
"""
    # The front wall's inner face is at z = -3.2, and the player's radius is 0.42.
    lines = demos.run_script(script % YARD).lines
    assert float(lines[-1]) == pytest.approx(-3.62, abs=0.02)
    assert lines[-3:-1] == ["Building true", "Paving true"]


def test_the_main_scene_answers_real_keys(demos, display):
    if not shutil.which("xdotool"):
        pytest.skip("needs xdotool")
    typist = Path(__file__).with_name("typist.gd").read_text()
    story = demos.run_script(typist, display=display).lines
    assert mentioning(story, "Player's gun") == [
        "Player's gun is empty.",
        "Player's gun reloads.",
        "Player's gun fires.",
        "Player's gun drops to the ground.",
        "Player's gun is back in hand.",
    ]
    assert mentioning(story, "Step of") == [
        "Step of radius 1.5, going right.",
        "Step of radius 5.0, going left.",
        "Step of radius 10.0, going right.",
    ]
