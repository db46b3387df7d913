import enum
import math
import random
import struct
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pings_py.protocol import godot_types as gd
from pings_py.protocol.variant import MAX_DEPTH, WireError, decode, encode
from tests.harness.game import PROJECT, Game

V2, V3, V4 = gd.Vector2, gd.Vector3, gd.Vector4
BASIS = gd.Basis(V3(1.0, 2.0, 3.0), V3(4.0, 5.0, 6.0), V3(7.0, 8.0, 9.0))
GD_BASIS = "Basis(Vector3(1, 2, 3), Vector3(4, 5, 6), Vector3(7, 8, 9))"

# A GDScript expression, and the Python value that is the same in both directions.
BOTH_WAYS = {
    "null": None,
    "[true, false]": [True, False],
    "[0, -1, 2147483647, 2147483648, -2147483649]": [0, -1, 2**31 - 1, 2**31, -(2**31) - 1],
    "1 << 63": -(2**63),
    "[0.5, 0.016, 1e300, -INF]": [0.5, 0.016, 1e300, -math.inf],
    '["", "a", "ab", "abc", "abcd", "é漢🙂"]': ["", "a", "ab", "abc", "abcd", "é漢🙂"],
    '"long".repeat(99)': "long" * 99,
    '{"b": [{}], 2: [[]], Vector2i(1, 2): null}': {"b": [{}], 2: [[]], gd.Vector2i(1, 2): None},
    '{[1, ["a"]]: 2}': {(1, ("a",)): 2},
    "[PackedByteArray([1, 2, 255]), 7]": [np.array([1, 2, 255], "u1"), 7],
    "PackedInt32Array([-1, 2])": np.array([-1, 2], "i4"),
    "[1, PackedInt64Array([1 << 40])]": [1, np.array([2**40], "i8")],
    "PackedFloat32Array([0.1])": np.array([0.1], "f4"),
    "PackedFloat64Array([0.1])": np.array([0.1], "f8"),
    "PackedVector2Array([Vector2(1, 2), Vector2(3, 4)])": np.array([[1, 2], [3, 4]], "f4"),
    "PackedVector3Array([Vector3(1, 2, 3)])": np.array([[1, 2, 3]], "f4"),
    "PackedVector4Array([Vector4(1, 2, 3, 4)])": np.array([[1, 2, 3, 4]], "f4"),
    "[PackedByteArray(), PackedVector3Array()]": [np.zeros(0, "u1"), np.zeros((0, 3), "f4")],
    'PackedStringArray(["", "abc", "abcd", "é"])': gd.PackedStringArray(["", "abc", "abcd", "é"]),
    "Vector2(1, 2.5)": V2(1.0, 2.5),
    "Vector3(1, 2, 3)": V3(1.0, 2.0, 3.0),
    "Vector3i(1, -2, 3)": gd.Vector3i(1, -2, 3),
    "Vector4(1, 2, 3, 4)": V4(1.0, 2.0, 3.0, 4.0),
    "Vector4i(1, 2, 3, 4)": gd.Vector4i(1, 2, 3, 4),
    "Color(1, 0.5, 0.25)": gd.Color(1.0, 0.5, 0.25),
    "Quaternion(1, 2, 3, 4)": gd.Quaternion(1.0, 2.0, 3.0, 4.0),
    "Rect2(1, 2, 3, 4)": gd.Rect2(V2(1.0, 2.0), V2(3.0, 4.0)),
    "Rect2i(1, 2, 3, 4)": gd.Rect2i(gd.Vector2i(1, 2), gd.Vector2i(3, 4)),
    "Plane(1, 2, 3, 4)": gd.Plane(BASIS.x, 4.0),
    "AABB(Vector3(1, 2, 3), Vector3(4, 5, 6))": gd.AABB(BASIS.x, BASIS.y),
    GD_BASIS: BASIS,
    f"Transform3D({GD_BASIS}, Vector3(4, 5, 6))": gd.Transform3D(BASIS, BASIS.y),
    "Transform2D(Vector2(1, 2), Vector2(3, 4), Vector2(5, 6))": gd.Transform2D(
        V2(1.0, 2.0), V2(3.0, 4.0), V2(5.0, 6.0)
    ),
    "Projection(Vector4(1, 2, 3, 4), Vector4(), Vector4(), Vector4())": gd.Projection(
        V4(1.0, 2.0, 3.0, 4.0), *[V4(0.0, 0.0, 0.0, 0.0)] * 3
    ),
    "rid_from_int64(77)": gd.RID(77),
}
FROM_GODOT = {
    '&"name"': "name",
    '[^"", ^"../a", ^"/root/é:position:x", ^":x"]': ["", "../a", "/root/é:position:x", ":x"],
    "[Array([1], TYPE_INT, &'', null), 2]": [[1], 2],
    "[Array([null], TYPE_OBJECT, &'Node', null), 2]": [[None], 2],
    "[Array([null], TYPE_OBJECT, &'Node', get_script()), 2]": [[None], 2],
    "Dictionary({'a': 1}, TYPE_STRING, &'', null, TYPE_INT, &'', null)": {"a": 1},
    "Dictionary({1: null}, TYPE_NIL, &'', null, TYPE_OBJECT, &'Node', null)": {1: None},
    "PackedColorArray([Color(1, 0, 0)])": np.array([[1, 0, 0, 1]], "f4"),
    "[queue_free, ready, 3]": [None, None, 3],
}
TO_GODOT = {
    "[1, [2]]": (1, (2,)),
    "[2, 'loud']": [enum.IntEnum("Response", "A B").B, enum.StrEnum("Kind", "LOUD").LOUD],
    "[true, 3, 0.5]": [np.True_, np.int16(3), np.float32(0.5)],
    "PackedByteArray([1, 0, 1])": np.array([True, False, True]),
    "PackedByteArray([104, 105])": b"hi",
    "PackedInt32Array([0, 2, 4])": np.arange(6, dtype="i4")[::2],
    "PackedInt32Array([65535])": np.array([65535], ">u2"),
    "PackedInt64Array([4294967295])": np.array([2**32 - 1], "u4"),
    "PackedVector2Array([Vector2(0.1, 3), Vector2(2, 4)])": np.array([[0.1, 2], [3, 4]]).T,
}
SENT, RECEIVED = BOTH_WAYS | TO_GODOT, BOTH_WAYS | FROM_GODOT


@pytest.fixture(scope="module")
def from_godot(godot, tmp_path_factory):
    """What one run of Godot printed for each question."""
    questions = {("bytes", code): f"var_to_bytes({code}).hex_encode()" for code in RECEIVED}
    for code, value in SENT.items():
        ours = f"bytes_to_var('{encode(value).hex()}'.hex_decode())"
        questions["same", code] = f"var_to_bytes({ours}) == var_to_bytes({code})"
    questions["object"] = "var_to_bytes(self).hex_encode(), ' ', get_instance_id()"
    questions["whole object"] = "var_to_bytes_with_objects(Resource.new()).hex_encode()"
    game = Game(godot, tmp_path_factory.mktemp("variant") / "game")
    game.write("project.godot", PROJECT)
    body = "".join(f"\tprint({question})\n" for question in questions.values())
    run = game.run_script(f"extends Node\nfunc _ready():\n{body}\tget_tree().quit()\n")
    return dict(zip(questions, run.lines[-len(questions) :], strict=True))


def words(*numbers):
    return struct.pack(f"<{len(numbers)}i", *numbers)


@pytest.mark.parametrize("code", RECEIVED)
def test_python_reads_what_godot_wrote(from_godot, code):
    value, expected = decode(bytes.fromhex(from_godot["bytes", code])), RECEIVED[code]
    np.testing.assert_equal(value, expected)
    assert (type(value), repr(value)) == (type(expected), repr(expected))


@pytest.mark.parametrize("code", SENT)
def test_godot_reads_what_python_wrote(from_godot, code):
    assert from_godot["same", code] == "true"


def test_an_object_arrives_as_its_id_and_never_whole(from_godot):
    data, instance_id = from_godot["object"].split()
    assert decode(bytes.fromhex(data)) == gd.ObjectId(int(instance_id))
    with pytest.raises(WireError, match="objects are never decoded"):
        decode(bytes.fromhex(from_godot["whole object"]))


def test_a_column_is_a_view_of_the_message():
    message = encode([np.arange(5, dtype="i4")])
    assert np.shares_memory(decode(message)[0], np.frombuffer(message, "u1"))


def test_every_truncation_is_refused(from_godot):
    for code in RECEIVED:
        data = bytes.fromhex(from_godot["bytes", code])
        for size in range(len(data)):
            with pytest.raises(WireError):
                decode(data[:size])


def test_damaged_messages_give_a_value_or_a_wire_error(from_godot):
    chance = random.Random(1)
    samples = [bytes.fromhex(from_godot["bytes", code]) for code in RECEIVED]
    refused = 0
    for _ in range(20_000):
        data = bytearray(chance.choice(samples))
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(0, len(data), 4)
            header = chance.randrange(40) | chance.choice([0, chance.randrange(16)]) << 16
            data[at : at + 4] = words(chance.choice([header, header, -1, -8, 2**31 - 1]))
        try:
            decode(bytes(data))
        except WireError:
            refused += 1
    assert 0 < refused < 20_000


@pytest.mark.parametrize("header", [4, 22, 27, 28, 29, 31, 34, 36])
@pytest.mark.parametrize("count", [2**31 - 1, -1, -8])
def test_a_false_count_costs_no_memory(header, count):
    tracemalloc.start()
    try:
        with pytest.raises(WireError):
            decode(words(header, count, 0, 0, 0))
        assert tracemalloc.get_traced_memory()[1] < 1_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("data", "error"),
    [
        (words(0, 0), "takes 4 bytes, but there are 8"),
        (words(39), "unknown type header 0x27 at byte 0"),
        (words(4, 1, 0xFF), "not UTF-8"),
        (words(27, 1, 27, 0, 0), "can't be a Dictionary's key"),
        (words(28, 1) * 100_000 + words(0), "nest more than"),
        (words(28 | 1 << 16, 28, 1) * 100_000 + words(0), "nest more than"),
    ],
    ids=range(6),
)
def test_malformed_bytes_are_explained(data, error):
    with pytest.raises(WireError, match=error):
        decode(data)


@pytest.mark.parametrize(
    "value",
    [
        2**63,
        {1, 2},
        object(),
        np.zeros((2, 5)),
        np.zeros((2, 3), "i4"),
        np.zeros(2, "u8"),
        np.array(["a"]),
        np.array(1.0),
        V3("a", 0, 0),
        V3(1e300, 0, 0),
        gd.Basis((1,), (1, 2), (3,)),
        gd.PackedStringArray([1]),
    ],
    ids=range(12),
)
def test_a_value_that_godot_cannot_hold_is_refused(value):
    with pytest.raises(WireError):
        encode([value])


def test_nesting_has_one_limit_in_both_directions():
    value = None
    for _ in range(MAX_DEPTH):
        value = [value]
    assert decode(encode(value)) == value
    with pytest.raises(WireError, match="nest"):
        encode([value])
    with pytest.raises(WireError, match="nest"):
        decode(words(28, 1) + encode(value))


plain = st.none() | st.booleans() | st.integers(-(2**63), 2**63 - 1) | st.floats() | st.text()


@settings(derandomize=True, deadline=None, database=None)
@given(st.recursive(plain, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner)))
def test_plain_data_comes_back_the_same(value):
    assert repr(decode(encode(value))) == repr(value)
