"""`pings replay` and `pings history`."""

import pytest

from pings_py import Response
from pings_py.cli.terminal import progress_line
from pings_py.testing import Recording
from tests.cli.support import pings
from tests.recordings.support import (
    Alarm,
    Footstep,
    Noise,
    command,
    frame_ends,
    frames_of,
    guard,
    record_a_walk,
    recorded,
    run,
    write_frames,
)


@pytest.fixture
def walk(tmp_path):
    return record_a_walk(tmp_path / "walk.pings").path


def words(lines):
    return [" ".join(line.split()) for line in lines]


def test_replay_exits_with_0_if_every_delivery_matches(walk):
    result = pings("replay", walk)
    assert (result.returncode, result.stdout.splitlines()) == (
        0,
        ["Replayed 6 steps (1.5 s) with 9 deliveries.", "Every delivery matches."],
    )


def test_replay_exits_with_1_if_one_does_not(capsys, walk):
    frames = frames_of(walk)
    frames[2][-1][2] = {}
    exit_code, lines, _ = command(capsys, "replay", write_frames(walk, frames))
    assert exit_code == 1
    assert lines[-1].startswith("Step 2, at 0.500 s, doesn't match the recording")


def test_replay_lists_what_a_changed_value_loses(capsys, walk):
    exit_code, lines, _ = command(capsys, "replay", walk, "--set", "Footstep.radius=6")
    assert exit_code == 1
    assert words(lines[1:]) == [
        "0 gained, 2 lost, 0 unknown.",
        "",
        "Lost:",
        "time ping type source listener responder distance",
        "1.000 #4 Footstep Player Far hear 7.00",
        "1.250 #5 Footstep Player Far hear 6.00",
    ]


def test_set_reads_each_kind_of_value(capsys, walk):
    values = ["falloff=constant", "merges=True", "priority=3", "category=steps", "delay=0"]
    _, lines, _ = command(capsys, "replay", walk, *(f"--set=Noise.{each}" for each in values))
    assert lines[1] == "1 gained, 0 lost, 0 unknown."  # At the very edge, now at full strength.


@pytest.mark.parametrize(
    "arguments",
    [
        ("replay", "--set", "Footstep.radius"),
        ("replay", "--set", "Footstep.radius=wide"),
        ("replay", "--set", "Footstep.radius=nan"),
        ("replay", "--set", "Footstep.merges=maybe"),
        ("history", "--from", "nan"),
    ],
)
def test_a_bad_argument_is_named(capsys, walk, arguments):
    with pytest.raises(SystemExit, match="2"):
        command(capsys, *arguments, walk)
    assert repr(arguments[-1]) in capsys.readouterr().err


@pytest.mark.parametrize("name", ["replay", "history"])
def test_a_file_cut_short_gets_a_notice_and_a_bad_one_a_refusal(capsys, walk, name):
    data = walk.read_bytes()
    walk.write_bytes(data[: frame_ends(data)[3] + 20])
    exit_code, lines, _ = command(capsys, name, walk)
    assert exit_code == 0
    assert lines[0].startswith(f"Notice: {walk} was cut short")
    assert lines[0].endswith("at 0.750 s.")

    walk.write_bytes(data[:-3] + b"???")
    missing = walk.with_name("missing")
    with pytest.raises(FileNotFoundError) as caught:  # each system has its own words
        missing.stat()
    causes = {walk: "is damaged", __file__: "not a Pings", missing: caught.value.strerror}
    for file, cause in causes.items():
        exit_code, lines, [error] = command(capsys, name, file)
        assert (exit_code, lines) == (1, [])
        assert cause in error


def test_the_summary(capsys, walk):
    assert words(command(capsys, "history", walk)[1]) == [
        "From 0.0 s to 1.5 s: 6 pings, 6 pulses, 9 deliveries, 2 listeners.",
        "",
        "type category pings unheard pulses deliveries",
        "Footstep default 6 0 6 9",
        "",
        "number listener deliveries",
        "#1 Near 6",
        "#2 Far 3",
    ]


def test_a_part_of_the_time(capsys, walk):
    _, lines, _ = command(capsys, "history", walk, "--from", 0.6, "--to", 1.1, "--listener", "Near")
    assert [line.split()[:2] for line in lines[1:]] == [["0.750", "#3"], ["1.000", "#4"]]


def test_a_guard_is_alerted_and_his_history_says_by_what(capsys, walk):
    assert words(command(capsys, "history", walk, "--listener", "Far")[1])[:2] == [
        "time ping type source distance attenuation threshold responder response",
        "1.000 #4 Footstep Player 7.00 0.12 0.10 hear NONE",
    ]


def test_history_has_the_order_and_each_cause(capsys, tmp_path):
    with recorded(tmp_path / "game") as world:
        guard(world, "Scout", 1, kind=Footstep, then=lambda _: world.emit(Alarm()))
        guard(world, "Dog", 2, kind=Alarm, then=lambda _: world.emit(Noise()))
        world.emit(Footstep())
        run(world, 3)
    assert words(command(capsys, "history", tmp_path / "game", "--pings")[1]) == [
        "time ping type source cause deliveries ending payload",
        "0.000 #1 Footstep - - 1 finished surface='stone'",
        "0.250 #2 Alarm - #1 1 finished",
        "0.500 #3 Noise - #2 0 finished",
    ]


def test_explain_answers_as_of_that_pulse(capsys, walk):
    assert command(capsys, "history", walk, "--explain", 1, "Far")[1] == [
        "#1 Footstep, emitted at 0.000 s",
        (
            "At 0.250 s: Far was 2.0 m out of range of Footstep from Player: "
            "10.0 m away, with a reach of 8.0 m."
        ),
    ]
    _, lines, _ = command(capsys, "history", walk, "--explain", "Footstep", "#2")
    assert lines[1].startswith("At 1.500 s: Far got Footstep from Player at a distance of 5.0 m")


def test_explain_shows_the_pulse_that_got_through_beside_the_latest(capsys, tmp_path):
    with recorded(tmp_path / "game") as world:
        guard(world, "Guard", 1, Response.ACKNOWLEDGE)
        world.emit(Alarm(duration=1))
        run(world, 3)
    _, [_, first, latest], _ = command(capsys, "history", tmp_path / "game", "--explain", 1, "#1")
    assert first.startswith("At 0.250 s: Guard got Alarm")
    assert latest == "At 0.750 s: hear on Guard had already acknowledged Alarm."


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        (("--listener", "Cook"), "there is no listener 'Cook'; there are: #1 Near, #2 Far"),
        (("--explain", 70, "Far"), "there is no ping #70"),
        (("--pings", "Shot"), "there is no ping of type 'Shot'; the types are: Footstep"),
        (("--from", 2, "--to", 1), "--from must not be later than --to"),
    ],
)
def test_a_question_with_no_answer(capsys, walk, arguments, error):
    assert command(capsys, "history", walk, *arguments) == (1, [], [f"pings history: {error}"])


def test_listeners_that_share_a_name_are_told_apart_by_number(tmp_path):
    with recorded(tmp_path / "game") as world:
        guard(world, "Gate/Ears", 1)
        guard(world, "Store/Ears", 2)
        world.emit(Noise())
        run(world)
    recording = Recording(tmp_path / "game")
    assert [each.distance for each in recording.deliveries("Store")] == [2]
    with pytest.raises(ValueError, match="give a number: #1 Gate/Ears, #2 Store/Ears"):
        recording.deliveries("Ears")


def test_the_page_never_replaces_the_recording(capsys, walk):
    data = walk.read_bytes()
    assert command(capsys, "history", walk, "--html", walk)[0] == 1
    assert walk.read_bytes() == data


def test_names_cannot_control_the_terminal(capsys, tmp_path):
    with recorded(tmp_path / "game") as world:
        guard(world, "Böse\x1b[2J\nWache", 1)
        world.emit(Noise())
        run(world)
    for arguments in (["history"], ["history", "--explain", 1, "#1"]):
        _, lines, _ = command(capsys, *arguments, tmp_path / "game")
        assert r"Böse\x1b[2J\nWache" in lines[-1]


def test_long_work_shows_its_progress(capsys, walk):
    with progress_line("Replaying", quiet_seconds=0) as progress:
        Recording(walk, progress=progress).replay()
    lines = capsys.readouterr().err.splitlines()
    shares = [int(line.removeprefix("Replaying ").removesuffix("%")) for line in lines]
    assert len(shares) > 2
    assert (shares, shares[-1]) == (sorted(set(shares)), 100)
