"""griffe finds no breaking change between a release's Python API and the present one."""

import pytest

from pings_py import Ping
from tests.released import python_api

HORN = """
class Base:
    def stop(self): ...
class Horn(Base):
    def __init__(self): self.is_loud = True
    def blow(self, times, pitch=1): ...
"""


@pytest.fixture(scope="module")
def now():
    return python_api.read_source()


@pytest.fixture
def released(release):
    return python_api.load(release / "names/griffe.json")


def test_nothing_is_broken(released, now):
    assert [each.name for each in released["World.step"].parameters] == ["self", "dt"]
    assert python_api.breakages(released, now) == []


def test_ping_gains_no_member(released, now):
    """A ping type can't declare a field that has the name of one."""
    gained = {*now["Ping"].members, *dir(Ping)} - released["Ping"].members.keys()
    assert [name for name in gained if name[0] != "_"] == []


def api_of(folder, module, source):
    package = folder / "pings_py"
    package.mkdir(parents=True)
    (package / "__init__.py").write_text(f"from .{module} import Horn\n__all__ = ['Horn']")
    (package / "testing.py").write_text("__all__ = []")
    (package / f"{module}.py").write_text(source)
    return python_api.read_source(package)


@pytest.mark.parametrize(
    ("old", "new", "found"),
    [
        ("Base", "_Renamed", None),
        ("pitch=1", "pitch=1, echo=False", None),
        ("class Horn", "class Bugle", "Horn: Public object was removed"),
        ("def stop", "def halt", "Horn.stop: Public object was removed"),
        ("self.is_loud", "self._is_loud", "Horn.is_loud: Public object was removed"),
        ("def stop(self): ...", "stop = 0", "Horn.stop: Public object points to a different kind"),
        ("pitch=1", "tone=1", "Horn.blow(pitch): Parameter was removed"),
        ("pitch=1", "pitch", "Horn.blow(pitch): Parameter is now required"),
        ("pitch=1", "*, pitch=1", "Horn.blow(pitch): Parameter kind was changed"),
        ("pitch=1", "echo=0, pitch=1", "Horn.blow(pitch): Positional parameter was moved"),
        ("pitch=1", "pitch=1, *, echo", "Horn.blow(echo): Parameter was added as required"),
    ],
)
def test_a_class_may_move_and_grow_and_nothing_else(tmp_path, old, new, found):
    before = api_of(tmp_path / "before", "horn", HORN)
    after = api_of(tmp_path / "after", "brass", HORN.replace(old, new))
    breakages = python_api.breakages(before, after)
    assert [found in each for each in breakages] == ([True] if found else [])
