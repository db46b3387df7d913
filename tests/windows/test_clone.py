"""Git for Windows gives a clone's text files CRLF line ends."""

import shutil

from tests.export.support import HEAR
from tests.harness.wine import WindowsGame, windows_game
from tools.godot_builds.windows import GODOT

TEXT = {".gd", ".uid", ".py", ".pxd", ".cfg", ".gdextension", ".tres", ".tscn", ".godot"}


def test_it_runs_compiled_on_both_transports(pytestconfig, tmp_path):
    clone = WindowsGame(GODOT, tmp_path / "Zoë's clone")
    local = shutil.ignore_patterns(".local", "__pycache__", "scratch", "pings_python.json")
    shutil.copytree(windows_game(pytestconfig).path, clone.path, ignore=local)
    for file in clone.path.rglob("*"):
        if file.suffix in TEXT and file.is_file():
            file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    for transport in ("embedded", "process"):
        run = clone.run_script(HEAR, transport=transport)
        assert f"heard, {transport}" in run.lines
        assert "uncompiled" not in run.output
