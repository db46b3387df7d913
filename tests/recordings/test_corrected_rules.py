"""A recording from before a rule was corrected opens as it was, and says why a replay differs."""

import pytest

from pings_py import World
from pings_py.formats.recordings.recorder import copy_whole
from pings_py.testing import Recording
from tests.recordings.support import Footstep, frames_of, guard, recorded, run, write_frames
from tests.released.support import HERE, contents_of, read

# A side door opens by a tenth at the second of three pings, which gives a shorter but quieter way.
SIDE_DOOR = HERE / "0.1.0/recordings/side-door.pings"


def test_it_opens_whole_with_what_really_happened(tmp_path):
    copy_whole(SIDE_DOOR, tmp_path / "copy")
    frozen = read(SIDE_DOOR.with_suffix(".json"))
    for file in (SIDE_DOOR, tmp_path / "copy"):
        recording = Recording(file)
        shares = [each.attenuation for each in recording.deliveries()]
        assert shares == pytest.approx([0.75, 0.085, 0.75])
        assert "distance of 6.0 m" in recording.explain(2, "Guard").text
        assert recording.notices == []
        contents = contents_of(file)
        assert [part for part in contents if contents[part] != frozen[part]] == ["replay"]


def test_its_replay_names_the_step_and_the_rule():
    replay = Recording(SIDE_DOOR).replay()
    assert not replay.matches
    assert replay.mismatch.startswith("Step 2, at 0.500 s, doesn't match")
    assert "corrected since Pings 0.1.0" in replay.mismatch
    assert "the loudest wins" in replay.mismatch


def test_another_value_is_tried_by_the_recordings_own_rules():
    kind = Recording(SIDE_DOOR).pings()[0].type
    replay = Recording(SIDE_DOOR).replay({f"{kind}.radius": 8})
    assert (replay.mismatch, [each.ping for each in replay.lost]) == ("", [1, 3])
    assert "by the recording's own rules" in replay.notices[0]


def test_the_correction_is_not_blamed_for_another_difference(tmp_path):
    frames = frames_of(SIDE_DOOR)
    rows = [entry[2]["rows"] for frame in frames for entry in frame if entry[0] == "Step"]
    rows[1]["attenuation"] = rows[1]["attenuation"] / 2
    file = write_frames(tmp_path / "altered", frames, version=1)
    mismatch = Recording(file).replay().mismatch
    assert mismatch.startswith("Step 2")
    assert "corrected" not in mismatch


def test_a_new_recording_follows_todays_rules(tmp_path):
    with recorded(tmp_path / "game", World()) as world:
        room = world.add_room((0, 0, 0), (2, 2, 8))
        world.add_portal((1, 0, 0), room, openness=0.1)
        world.add_portal((0, 0, 4), room)
        guard(world, "Guard", 3)
        world.emit(Footstep(radius=18, through_portals=True))
        run(world)
        world.broadcast_now(Footstep())
    recording = Recording(tmp_path / "game")
    assert [each.attenuation for each in recording.deliveries()] == [0.5, 1]
    assert recording.replay().matches
    assert recording.replay({"Footstep.radius": 2}).counts == {"gained": 0, "lost": 1, "unknown": 0}
