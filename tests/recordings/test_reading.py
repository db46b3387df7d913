"""Any file gives a value or a RecordingError."""

import random
import struct
import tracemalloc
import zlib

import pytest

from pings_py.formats.recordings.frames import MOST_FRAME_BYTES, VERSION
from pings_py.testing import Recording, RecordingError
from tests.recordings import make_sample
from tests.recordings.support import frame_ends, frames_of, record_a_walk, write_frames

SAMPLE = make_sample.SAMPLES / "format-1.pings"


@pytest.mark.parametrize("version", [*range(1, VERSION + 1), "made now"])
def test_the_sample_of_each_format(tmp_path, version):
    file = make_sample.SAMPLES / f"format-{version}.pings"
    if version == "made now":
        make_sample.record(file := tmp_path / "sample")
    recording = Recording(file)
    assert recording.version == (VERSION if version == "made now" else version)

    replay = recording.replay()
    assert (replay.mismatch, replay.notices, replay.steps) == ("", [], 5)
    assert [
        (each.time, each.ping.type, each.listener, each.attenuation, each.response)
        for each in recording.deliveries()
    ] == [
        (0.5, "Footstep", "Truck", 0.75, "CONSUME"),
        (0.5, "Footstep", "Scout", 0.25, "NONE"),
        (0.75, "Alarm", "Radio", 1, "NONE"),
        (0.75, "Footstep", "Truck", 1, "CONSUME"),
        (1.25, "Alarm", "Radio", 0.6, "NONE"),
    ]
    assert recording.pings(source="Player")[0].payload == {"surface": "'gravel'"}
    assert recording.explain(2, "Passenger").reason == "consumed"


def test_a_file_cut_anywhere_opens_up_to_its_last_whole_step(tmp_path):
    data = record_a_walk(tmp_path / "walk").path.read_bytes()
    snapshot_end, *step_ends, _ = frame_ends(data)
    assert len(step_ends) == 6
    cuts = {end + by for end in (snapshot_end, *step_ends) for by in (-1, 0, 1, 9, 10, 11)}
    for cut in sorted({0, 5, 12, 40, len(data) - 1} | cuts):
        (tmp_path / "cut").write_bytes(data[:cut])
        if cut < snapshot_end:
            with pytest.raises(RecordingError, match=r"not a Pings rec|before its first step"):
                Recording(tmp_path / "cut")
            continue
        replay = Recording(tmp_path / "cut").replay()
        assert (replay.matches, replay.steps) == (True, sum(end <= cut for end in step_ends))
        assert "cut short" in replay.notices[0]


def test_zeros_after_a_power_cut_are_no_damage(tmp_path):
    data = record_a_walk(tmp_path / "walk").path.read_bytes()
    (tmp_path / "cut").write_bytes(data[: frame_ends(data)[2]] + bytes(5000))
    assert Recording(tmp_path / "cut").replay().steps == 2


@pytest.mark.parametrize("chunk", [1, 7, 300])
def test_frames_may_lie_across_the_chunks_that_are_read(monkeypatch, tmp_path, chunk):
    monkeypatch.setattr("pings_py.formats.recordings.frames._CHUNK_BYTES", chunk)
    replay = Recording(SAMPLE).replay()
    assert (replay.matches, replay.notices, replay.steps) == (True, [], 5)
    data = SAMPLE.read_bytes()
    (tmp_path / "gap").write_bytes(data[: frame_ends(data)[2]] + bytes(1000) + b"more")
    with pytest.raises(RecordingError, match="a frame's size is wrong"):
        Recording(tmp_path / "gap").replay()


@pytest.mark.parametrize("version", [1, VERSION])
def test_a_flipped_bit_is_always_noticed(tmp_path, version):
    data, dice = SAMPLE.with_stem(f"format-{version}").read_bytes(), random.Random(1)
    heads = [at for start in (12, *frame_ends(data)[:-1]) for at in range(start, start + 10)]
    for at in [*range(12), *heads, *dice.sample(range(len(data)), 60)]:
        damaged = bytearray(data)
        damaged[at] ^= 1 << dice.randrange(8)
        (tmp_path / "flipped").write_bytes(damaged)
        with pytest.raises(RecordingError):
            Recording(tmp_path / "flipped").replay()


@pytest.mark.parametrize(("version", "other"), [(1, 3), (2, 3), (3, 1), (3, 2)])
def test_a_damaged_version_does_not_pass_for_another_format(tmp_path, version, other):
    data = SAMPLE.with_stem(f"format-{version}").read_bytes()
    (tmp_path / "other").write_bytes(data[:8] + struct.pack("<I", other) + data[12:])
    with pytest.raises(RecordingError, match="checksum"):
        Recording(tmp_path / "other")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda data: b"", "is not a Pings recording"),
        (lambda data: b"\x89PNG\r\n\x1a\n" + data[8:], "is not a Pings recording"),
        (lambda data: data[:8] + struct.pack("<I", VERSION + 1) + data[12:], "upgrade godot-pings"),
        (lambda data: data + b"more", "something follows its end"),
        (lambda data: data[: frame_ends(data)[1]] + data[frame_ends(data)[2] :], "checksum"),
    ],
    ids=["empty", "foreign", "newer", "appended", "a frame missing"],
)
def test_a_refusal_names_the_file_and_the_cause(tmp_path, change, words):
    (tmp_path / "odd.pings").write_bytes(change(SAMPLE.read_bytes()))
    with pytest.raises(RecordingError, match=rf"odd\.pings.*{words}"):
        Recording(tmp_path / "odd.pings").replay()


@pytest.mark.parametrize(
    ("entry", "name"),
    [
        (["PutScents", {}], "PutScents"),
        (["PutAnchors", {"scent": []}], "PutAnchors.scent"),
        (["Step", {"dt": 1.0}, {"scents": {}}], "DeliveryTable.scents"),
    ],
)
def test_what_only_a_newer_version_knows_is_refused_by_name(tmp_path, entry, name):
    file = write_frames(tmp_path / "newer", [frames_of(SAMPLE)[0], [entry]])
    with pytest.raises(RecordingError, match=f"holds '{name}'.*upgrade godot-pings"):
        Recording(file).replay()


def test_a_folder_is_no_recording(tmp_path):
    with pytest.raises(RecordingError, match="not a plain file"):
        Recording(tmp_path)


def peak_of_refusal(path, words):
    tracemalloc.start()
    try:
        with pytest.raises(RecordingError, match=words):
            Recording(path).replay()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_a_frame_is_never_inflated_past_the_limit(tmp_path):
    deflate = zlib.compressobj(1, wbits=-15)
    megabyte = deflate.compress(bytes(1 << 20)) + deflate.flush(zlib.Z_FULL_FLUSH)
    data = megabyte * 1000
    size = struct.pack("<I", len(data))
    head = size + struct.pack("<HI", zlib.crc32(size) & 0xFFFF, zlib.crc32(data))
    (tmp_path / "huge").write_bytes(SAMPLE.read_bytes()[:12] + head + data)
    assert peak_of_refusal(tmp_path / "huge", "more than 64 MB") < 3 * MOST_FRAME_BYTES


def test_a_far_index_does_not_grow_a_table(tmp_path):
    frames = [frames_of(SAMPLE)[0], [["PutAnchors", {"id": [2**25 - 1]}]]]
    assert peak_of_refusal(write_frames(tmp_path / "far", frames), "out of range") < 1 << 20
