"""A crowd's moves come back bit for bit, from a file that holds only their changes."""

import numpy as np
import pytest

from pings_py.formats.recordings.frames import FrameReader, RecordingError
from pings_py.formats.recordings.recorder import copy_whole
from pings_py.protocol.variant import encode
from pings_py.testing import Recording
from tests.recordings import make_sample
from tests.recordings.support import (
    Noise,
    frame_ends,
    frames_of,
    guard,
    recorded,
    run,
    write_frames,
)


def moves(slots, places):
    return ["MoveAnchors", {"slot": np.int32(slots), "position": np.float32(places)}]


def packed(gaps, changed=(0,), planes=()):
    gaps = None if gaps is None else np.int32(gaps)
    return ["MoveAnchors", {"Packed": [gaps, np.uint8(changed), np.uint8(planes)]}]


def bytes_of(frames):
    return [
        encode([name, sorted(fields.items()), *results])
        for frame in frames
        for name, fields, *results in frame
    ]


@pytest.fixture
def frames():
    """Slots that repeat, come and go, in any order, with any bits: NaNs and both zeros too."""
    dice = np.random.default_rng(1)
    bits = np.zeros((300, 3), np.int32)
    frames = []
    for step in range(120):
        if step % 3 == 0:
            slots = dice.integers(0, 60 + 2 * step, dice.choice([0, 1, 31, 32, 33, 200]), np.int32)
        bits[dice.integers(300, size=30)] = dice.integers(-(2**31), 2**31, (30, 3))
        bits[dice.integers(300, size=30)] ^= np.int32([1, 0, -(2**31)])
        vectors = bits[slots].view(np.float32)
        turn = ["TurnAnchors", {"slot": slots[::-1], "facing": vectors}]
        frames.append([[*moves(slots, vectors), {"ended": {}}], *[turn] * (step % 2)])
    return frames


def test_any_rows_come_back_bit_for_bit(frames, tmp_path):
    before = bytes_of(frames)

    assert bytes_of(frames_of(write_frames(tmp_path / "moves", frames))) == before
    assert bytes_of(frames) == before


def test_a_fork_and_its_origin_each_read_on_alone(frames, tmp_path):
    reader = FrameReader(write_frames(tmp_path / "moves", frames))
    for _ in range(50):
        reader.read()
    fork = reader.fork()

    for each in (reader, fork):
        assert bytes_of(iter(each.read, None)) == bytes_of(frames[50:])


def test_a_file_that_was_cut_short_is_read_and_copied_as_far_as_it_goes(frames, tmp_path):
    data = write_frames(tmp_path / "moves", frames).read_bytes()
    (tmp_path / "cut").write_bytes(data[: frame_ends(data)[70] - 1])

    copy_whole(tmp_path / "cut", tmp_path / "copy")

    assert bytes_of(frames_of(tmp_path / "copy")) == bytes_of([*frames[:70], [["End", {}]]])


@pytest.mark.parametrize("slot", [-1, 2**20, 2**31 - 1])
def test_rows_with_a_far_slot_are_stored_as_they_are(tmp_path, slot):
    frames = [[moves([*range(40), slot], np.ones((41, 3)))]]

    assert bytes_of(frames_of(write_frames(tmp_path / "far", frames))) == bytes_of(frames)


def test_the_bytes_are_those_that_the_manual_describes(tmp_path):
    # 1.0 is 0x3F800000 and -2.0 is 0xC0000000, which fold to 0x7F000000 and 0x7FFFFFFF.
    first = packed([5, -3], [0b100_001_00], [0, 0xFF, 0, 0xFF, 0, 0xFF, 0x7F, 0x7F])
    second = packed(None, [0b100_000_00], [1, 0, 0, 0])

    read = frames_of(write_frames(tmp_path / "by hand", [[first, second]]))

    places = [[[x, 0, 0], [0, 0, -2]] for x in (1, 1 - 2**-24)]
    assert bytes_of(read) == bytes_of([[moves([5, 2], each) for each in places]])


def test_the_sample_holds_the_moves_of_its_crowd():
    entries = [
        each for frame in frames_of(make_sample.SAMPLES / "format-3.pings") for each in frame
    ]
    places = [fields["position"].tolist() for name, fields, *_ in entries if name == "MoveAnchors"]

    assert places == [
        [list(make_sample.place_of(each, step)) for each in range(first, make_sample.CROWD)]
        for step, first in enumerate([0, 0, 5, 5, 5], 1)
    ]


def test_those_who_stand_still_cost_next_to_nothing(tmp_path):
    places = np.random.default_rng(1).random((5000, 3)) * 100
    frames = []
    for _ in range(101):
        places[:10] += 0.01
        frames.append([moves(range(1, 10_000, 2), places)])

    ends = frame_ends(write_frames(tmp_path / "crowd", frames).read_bytes())

    assert ends[-1] - ends[0] < 100 * 150


def test_a_marching_crowd_replays_and_is_explained_from_a_checkpoint(tmp_path):
    with recorded(tmp_path / "march") as world:
        crowd = [guard(world, f"Guard{index}", index) for index in range(40)]
        for step in range(130):
            for index, ears in enumerate(crowd):
                ears.position = (index + step / 10, 0, 0)
            world.emit(Noise())
            run(world)
    recording = Recording(tmp_path / "march")

    assert recording.replay().matches
    assert recording.explain(126, "Guard0").margin == pytest.approx(8 - 12.5)


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        (["MoveAnchors", {"Packed": 1}], "aren't three arrays"),
        (["TurnAnchors", {"Packed": [[1], [0], []]}], "aren't three arrays"),
        (packed([]), "a slot is out of range"),
        (packed([1, -2]), "a slot is out of range"),
        (packed([2**20]), "a slot is out of range"),
        (packed(None), "don't match their slots"),
        (packed([1, 1, 1]), "don't match their slots"),
        (packed([1], [0x80], [1, 0, 0]), "don't add up"),
    ],
)
def test_packed_rows_that_make_no_sense_are_damage(tmp_path, entry, words):
    with pytest.raises(RecordingError, match=f"is damaged near byte 12: .*{words}"):
        frames_of(write_frames(tmp_path / "odd", [[entry]]))


def test_a_frame_is_neither_written_nor_unpacked_past_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr("pings_py.formats.recordings.frames.MOST_FRAME_BYTES", 1 << 20)
    still = moves(range(8000), np.zeros((8000, 3)))
    assert len(frames_of(write_frames(tmp_path / "full", [[still] * 7]))[0]) == 7

    with pytest.raises(ValueError, match="one step takes more than 1 MB"):
        write_frames(tmp_path / "over", [[still] * 8])
    with pytest.raises(RecordingError, match="a frame holds more than 1 MB"):
        frames_of(write_frames(tmp_path / "forged", [[still, *[packed(None, [0] * 3000)] * 7]]))
