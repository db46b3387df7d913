from tests.demos.story import between, mentioning

TOP_DOWN = "res://scenes/topdown/topdown.tscn"
ALONG_CONCRETE = "The thief runs along the concrete."
ALONG_PAPER = "The thief runs along the paper screen."


def test_concrete_stops_sound_and_paper_stops_only_sight(demos, transport):
    story = demos.run_scene(TOP_DOWN, "--autoplay", transport=transport).lines
    assert between(story, ALONG_CONCRETE, ALONG_PAPER) == []
    [muffled] = between(story, ALONG_PAPER, "The thief walks")
    assert muffled == "East Sentry hears steps at 5%."  # 0.4 of the 13% in the open.
    assert story[-3:] == [
        "East Sentry spots the thief.",
        "The thief hides.",
        "East Sentry forgets the thief.",
    ]


def test_without_the_tiles_colliders_both_sentries_hear_and_one_sees(demos):
    script = """extends Node
func _ready():
	var level = load("%s").instantiate()
	level.get_node("Walls").collision_enabled = false
	level.get_node("Screen").collision_enabled = false
	add_child(level)
"""
    story = demos.run_script(script % TOP_DOWN, "--autoplay", "--seconds=6").lines
    assert mentioning(between(story, ALONG_CONCRETE, ALONG_PAPER), "West Sentry hears steps")
    along_paper = story[story.index(ALONG_PAPER) :]
    assert mentioning(along_paper, "East Sentry") == [
        "East Sentry hears steps at 13%.",
        "East Sentry spots the thief.",
    ]
