import pytest

from tools.private_members import reached_for

OWN = "class Door:\n    def __init__(self): self._key = 1\n    def _turn(self): ...\n"


@pytest.mark.parametrize(
    ("code", "names"),
    [
        ("def peek(safe): return safe._gold", ["_gold"]),
        ("def rob(self): self.safe._gold = 0", ["_gold"]),
        ("from .safe import _GOLD", ["_GOLD"]),
        ("def key_of(door): return door._key, door._turn()", []),
        ("class Gate(Door):\n    def open(self): return self._hinge, super()._creak()", []),
        ("def plain(point): return point._asdict(), point.__class__", []),
    ],
)
def test_only_another_files_private_names_are_faults(code, names):
    assert reached_for(OWN + code) == names
