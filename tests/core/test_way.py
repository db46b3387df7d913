"""A plain ping crosses few files, because a feature that isn't used isn't entered."""

import sys
from pathlib import Path

import pings_py
from tests.core.support import Noise, Yard

PACKAGE = Path(pings_py.__file__).parent


def files_entered(action):
    files = set()

    def note(frame, event, _):
        path = Path(frame.f_code.co_filename)
        if event == "call" and path.is_relative_to(PACKAGE):
            files.add(path.relative_to(PACKAGE).as_posix())

    before = sys.getprofile()
    sys.setprofile(note)
    try:
        action()
    finally:
        sys.setprofile(before)
    return files


def test_a_plain_ping_crosses_at_most_20_files():
    yard = Yard()
    yard.guard("guard", 1)
    thief = yard.add_anchor(position=(0, 0, 0))

    def make_a_noise():
        yard.emit(Noise(), thief)
        assert yard.run() == ["guard"]

    # The first steps find the audience, which later ones reuse.
    for _ in range(3):
        make_a_noise()
    files = files_entered(make_a_noise)
    assert "core/planning/gates.py" in files
    assert len(files) <= 20, sorted(files)
    assert sum(not name.startswith("api/") for name in files) <= 13, sorted(files)
