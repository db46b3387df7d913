"""What the tools say of a game with sight, sound, noise, scent and minds."""

import pytest

from pings_py import Mind, Report, Scent, Sense, Sight, Sound, Stage, ViewZone, World
from pings_py.protocol import commands
from pings_py.protocol.replies import CastRays
from pings_py.recordings.recorded_answers import RecordedAnswers
from pings_py.testing import Recording
from tests.recordings.support import command

HOUSE = ["#######", "#..#..#", "#..#..#", "#.....#", "#######"]


@pytest.fixture(scope="module")
def heist(tmp_path_factory):
    world, path = World(), tmp_path_factory.mktemp("minds") / "heist.pings"
    world.add_tiles([[cell == "." for cell in row] for row in HOUSE])
    world.add_noise((4.5, 0, 1.5), radius=0.5, level=1, name="Pump")
    senses = [Sense(Sight, rate=1), Sense(Sound, gain=0.5), Sense(Report, gain=0.5)]
    stages = [Stage("wary", 0.25, hold=60), Stage("alerted", 1, hold=60, report_radius=20)]
    for name, x in [("Guard", 5.5), ("Cook", 4.5)]:
        body, mind = world.add_anchor((x, 0, 1.5), name=name), Mind(senses, stages)
        world.add_listener(parent=body, name=f"{name}/Ears").attach(mind)
        if name == "Guard":
            zones = [ViewZone(angle=30, range=4)]
            eyes = world.add_eyes(parent=body, facing=(0, 0, 1), zones=zones, name="Guard/Eyes")
            eyes.attach(mind)
    world.start_recording(path)
    thief = world.add_visible((1.5, 0, 1.5), name="Thief")
    world.emit(Sound(radius=20), thief)
    world.emit(Scent(), thief)
    world.step(0.1)
    thief.position = (5.5, 0, 3.5)
    for _ in range(30):
        world.step(0.1)
    world.stop_recording()
    return path


def lines_of(capsys, *arguments):
    exit_code, lines, _ = command(capsys, *arguments)
    assert exit_code == 0
    return [" ".join(line.split()) for line in lines]


def test_history_lists_each_change_of_stage(capsys, heist):
    # The sound gives him 0.37, and from 0.2 s on the sight 0.5 a second.
    assert lines_of(capsys, "history", heist, "--minds")[1:] == [
        "0.100 Guard Thief - wary -",
        "1.462 Guard Thief wary alerted -",
        "1.600 Cook Thief - wary Guard",
    ]
    assert len(lines_of(capsys, "history", heist, "--minds", "Guard", "--from", 1)) == 2
    assert lines_of(capsys, "history", heist, "--minds", "--from", 2) == [
        "No mind changed its stage."
    ]
    exit_code, _, errors = command(capsys, "history", heist, "--minds", "Dog")
    assert exit_code
    assert "these did: Cook, Guard" in errors[-1]


def test_a_listeners_history_has_what_its_mind_made_of_each_delivery(capsys, heist):
    assert lines_of(capsys, "history", heist, "--listener", "Guard/Ears")[1:] == [
        "0.100 #2 Sound Thief 5.24 0.74 0.00 Mind awareness 0.37 (+0.37)"
    ]
    told = lines_of(capsys, "history", heist, "--listener", "Cook/Ears")[1]
    assert told.endswith("awareness 0.50 (+0.50), told")


def test_history_explains_a_way_and_a_noise(capsys, heist):
    why = lines_of(capsys, "history", heist, "--explain", "Sound", "Guard/Ears")[1]
    assert "went round (3.00, 0.00, 3.00) and (4.00, 0.00, 3.00)" in why
    why = lines_of(capsys, "history", heist, "--explain", "Sound", "Cook/Ears")[1]
    assert "under the noise of Pump" in why


def test_a_replay_says_when_a_changed_value_moves_a_change_of_stage(heist):
    assert Recording(heist).replay({"Sound.radius": 20}).notices == []
    # Without the sound, the sight takes 0.5 s to make him wary, and 2 s to alert him.
    notice, caveat = Recording(heist).replay({"Sound.radius": 1}).notices
    assert notice == (
        "Changes of stage differ. "
        "Guard goes from calm to wary about Thief: at 0.700 s, recorded at 0.100 s. "
        "Guard goes from wary to alerted about Thief: at 2.200 s, recorded at 1.462 s."
    )
    assert caveat == "The reports of Guard are still made as they were recorded."


def test_a_ray_that_waited_for_new_colliders_waits_in_a_replay_and_is_not_blocked():
    rays = CastRays(start=[(0, 0, 0)] * 2, end=[(1, 0, 0), (2, 0, 0)])
    answers = RecordedAnswers()
    answers.learn(rays, commands.RayResults(transmission=[0.5]))
    assert answers.answer(rays).transmission.tolist() == [0.5]
