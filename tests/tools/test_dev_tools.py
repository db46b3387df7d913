"""The scripts under tools/."""

import os
import sys

import pytest

from tests.cli.support import copy_checkout, run
from tests.harness.shared import require_transport
from tools import dev, lint


def test_dev_needs_only_the_standard_library():
    result = run(sys.executable, "-S", dev.__file__, "--help")
    assert result.returncode == 0
    assert "demo         [NAME] [--headless]" in result.stdout


def test_the_library_is_built_only_when_its_source_is_newer(tmp_path, monkeypatch):
    require_transport("embedded")
    native = copy_checkout(tmp_path, "addons") / "addons/pings/native"
    monkeypatch.setattr(dev, "NATIVE", native)
    monkeypatch.setattr(dev, "PYTHON", sys.executable)
    dev.prepare_library()
    (library,) = native.glob("bin/*")
    library.write_bytes(b"old")

    dev.prepare_library()
    assert library.read_bytes() == b"old"

    later = library.stat().st_mtime + 10
    os.utime(next(native.glob("*.h")), (later, later))
    dev.prepare_library()
    assert library.read_bytes() != b"old"


def test_away_from_debian_it_says_where_to_download_godot(tmp_path, monkeypatch):
    monkeypatch.setattr(dev, "PYTHON", sys.executable)
    monkeypatch.setattr(dev, "is_debian", lambda: False)
    monkeypatch.delenv("GODOT", raising=False)
    for variable in ("PATH", "XDG_CACHE_HOME"):
        monkeypatch.setenv(variable, str(tmp_path))
    with pytest.raises(SystemExit, match=r"godotengine\.org/download"):
        dev.demo([])


def test_a_script_outside_tests_needs_its_uid_in_git():
    scripts = ["addons/a.gd", "scenes/b.gd", "tests/c.gd"]
    assert lint.missing_uids(scripts, [*scripts, "addons/a.gd.uid"]) == ["scenes/b.gd.uid"]
