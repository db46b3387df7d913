from tests.demos.story import between, mentioning

CONVOY = "res://scenes/convoy/convoy.tscn"


def test_the_convoy_tells_its_story(demos, transport):
    story = demos.run_scene(CONVOY, "--autoplay", transport=transport).lines

    # The open truck is 5.8 m from the mine, of a reach of 13 m: 55% of 80 damage is 44.
    assert between(story, "The blast reaches the Open Truck at 55%", "Quest done: Stop") == [
        "The Scout is hurt, and has 56 health.",
        "A flask breaks in the Scout's inventory.",
        "The Gunner is hurt, and has 56 health.",
        "A flask breaks in the Gunner's inventory.",
        "The Cook is hurt, and has 56 health.",
        "A flask breaks in the Cook's inventory.",
        "The blast reaches the Armoured Truck at 38%.",
        "The armour consumes the blast for its truck.",
    ]
    assert mentioning(story, "health pack") == [
        "The Scout uses the health pack.",
        "The Scout passes the health pack on.",
        "The Gunner uses the health pack.",
    ]
    assert mentioning(story, "alarm") == [
        "The Lookout hears the alarm.",
        "The Lookout passes the alarm to the Sergeant.",
        "The Sergeant passes the alarm to the Corporal.",
        "The Corporal passes the alarm to the Private.",
    ]
    # A budget of 0 holds both queues. At 1, the deed doesn't wait for the flood, and 30 notices
    # pass in 30 steps (the panel is a step behind). All 300 come, and one for each of four quests.
    assert between(story, "The radio queues 300", "The armour comes off") == [
        "Quests: 1 waiting. Notices: 300 waiting, 3 read.",
        "The budget is 1 a step.",
        "Quest done: Call the base.",
        "Quests: 0 waiting. Notices: 272 waiting, 33 read.",
        "Quests: 0 waiting. Notices: 0 waiting, 304 read.",
    ]
    unarmoured = between(story, "The armour comes off", "The armour is back on")
    assert len(mentioning(unarmoured, "is hurt")) == 6
    assert len(mentioning(unarmoured, "A flask breaks")) == 6


def test_keys_press_the_buttons_and_a_restart_drops_the_backlog(demos):
    script = """extends Node
func _ready():
	await get_tree().process_frame
	get_tree().current_scene = null
	get_tree().change_scene_to_file("%s")
	await get_tree().scene_changed
	for key in "13Q4R2E5":
		var event := InputEventKey.new()
		event.physical_keycode = key.unicode_at(0) as Key
		event.pressed = true
		Input.parse_input_event(event)
		await get_tree().create_timer(0.2).timeout
	var notices = get_tree().current_scene.get_node("Hud/%%NoticesPanel")
	print("Notices since the restart: ", notices.count)
	get_tree().quit()
"""
    story = demos.run_script(script % CONVOY).lines
    assert "The Cook is hurt, and has 56 health." in story
    assert "The Lookout hears the alarm." in story
    assert story[story.index("The budget is 0 a step.") + 1 :] == [
        "The radio queues 300 reports, then a deed.",
        "The Scout passes the health pack on.",
        "The Gunner passes the health pack on.",
        "The Cook passes the health pack on.",
        "The budget is 2 a step.",
        "The armour comes off.",
        "Notices since the restart: 0",
    ]
