"""A plain ping crosses few files, because a feature that isn't used isn't entered."""

import os
import subprocess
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


def files_of_a_plain_ping():
    yard = Yard()
    yard.guard("guard", 1)
    thief = yard.add_anchor(position=(0, 0, 0))

    def make_a_noise():
        yard.emit(Noise(), thief)
        assert yard.run() == ["guard"]

    # The first steps find the audience, which later ones reuse.
    for _ in range(3):
        make_a_noise()
    return files_entered(make_a_noise)


def test_a_plain_ping_crosses_at_most_24_files():
    # A profiler sees no call of a compiled function.
    command = [sys.executable, "-m", "tests.core.test_way"]
    env = os.environ | {"PINGS_COMPILED": "0"}
    files = set(subprocess.check_output(command, cwd=PACKAGE.parent, env=env, text=True).split())
    files.discard("protocol/typed.py")  # It stands in for parts of the language.
    assert "core/planning/gates.py" in files
    assert not [name for name in files if "/sight/" in name or "/scent/" in name]
    assert len(files) <= 24, sorted(files)
    assert sum(not name.startswith("api/") for name in files) <= 17, sorted(files)


if __name__ == "__main__":
    print(*files_of_a_plain_ping())
