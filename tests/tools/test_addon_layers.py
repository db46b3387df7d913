"""tools/addon_layers.py, on small addons."""

import pytest

from tests.export.foreign import write_files
from tools.addon_layers import faults

SOUND = {
    "nodes/ears.gd": 'class_name Ears extends Node\nconst _Wire := preload("../bridge/wire.gd")',
    "bridge/wire.gd": 'const _Pipe := preload("pipe.gd")\nvar _outbox := []',
    "bridge/pipe.gd": "extends RefCounted",
}
ABOVE = "bridge/codec.gd uses nodes/ears.gd, which is above it"
PRIVATE = "bridge/codec.gd reaches for _outbox"


def faults_with(folder, path, code):
    scripts = SOUND | {path: code}
    return faults(write_files(folder, {name: text.encode() for name, text in scripts.items()}))


@pytest.mark.parametrize(
    ("code", "fault"),
    [
        ('const Up := preload("../nodes/ears.gd")', ABOVE),
        ('func late(): return load(\n\t"res://addons/pings/nodes/ears.gd")', ABOVE),
        ('extends "../nodes/ears.gd"', ABOVE),
        ("var ears: Ears", ABOVE),
        ("func peek(wire): return wire._outbox", PRIVATE),
        ('func peek(wire): return wire.get(&"_outbox")', PRIVATE),
        ('func poke(wire): wire.set("_outbox", [])', PRIVATE),
    ],
)
def test_a_fault_is_named(tmp_path, code, fault):
    assert faults_with(tmp_path, "bridge/codec.gd", code) == [fault]


@pytest.mark.parametrize(
    "code",
    [
        'const Wire := preload("wire.gd")',
        'const Own := preload("codec.gd")',
        '# Ears call wire._outbox, and preload("../nodes/ears.gd").',
        'var hint := "Ears # and wire._outbox"',
        "var _size := 0\nfunc equals(other): return other._size == _size",
        "func tick(component): component._update_slot(0, 0.1)",
    ],
)
def test_what_is_no_fault(tmp_path, code):
    assert faults_with(tmp_path, "bridge/codec.gd", code) == []


def test_a_cycle_within_a_layer_is_named(tmp_path):
    (fault,) = faults_with(tmp_path, "bridge/pipe.gd", 'const Wire := preload("wire.gd")')
    assert fault.startswith("a cycle: ")
    assert "bridge/pipe.gd -> bridge/wire.gd" in fault


def test_a_folder_needs_a_layer(tmp_path):
    assert faults_with(tmp_path, "misc/junk.gd", "") == ["misc/junk.gd is in no layer"]
