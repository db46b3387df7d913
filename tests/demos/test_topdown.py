from tests.demos.story import between


def test_concrete_stops_sound_and_paper_stops_only_sight(demos, transport):
    story = demos.run_scene(
        "res://scenes/topdown/topdown.tscn", "--autoplay", transport=transport
    ).lines
    assert (
        between(story, "The thief runs along the concrete", "The thief runs along the paper") == []
    )
    [muffled] = between(story, "The thief runs along the paper", "The thief walks")
    assert muffled.startswith("East Sentry hears steps")
    assert story[-3:] == [
        "East Sentry spots the thief.",
        "The thief hides.",
        "East Sentry forgets the thief.",
    ]
