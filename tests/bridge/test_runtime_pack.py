"""Finding and unpacking the pack, with small ones whose Python only stands for a venv's."""

import json
import os
import shlex
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from pings_py.compiled.names import this_platform
from pings_py.export.pack import FOLDER, FORMAT, how_to_get, pack_name
from tests.bridge.bare_game import IDENTIFY, addon_version, make_venv
from tests.export.test_pack import LEADING_OUT

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses shell scripts as interpreters")

PLATFORM = "macos" if this_platform().startswith("macos") else this_platform()
RUNTIME = "addons/pings/.local/runtime"


@pytest.fixture
def game(bare, tmp_path):
    bare.variables |= {"PINGS_PYTHON": None, "PATH": make_venv(tmp_path / "on path").parent}
    bare.pack = bare.path / FOLDER / pack_name(PLATFORM)
    bare.unpacked = bare.path / RUNTIME / bare.pack.stem
    bare.pack.parent.mkdir()
    make_venv(tmp_path / "packed")
    return bare


def write_pack(game, files=None, **facts):
    facts = {"format": FORMAT, "pings": addon_version(), "extras": {"z": [], "a": []}} | facts
    python = shlex.quote(str(game.path.with_name("packed") / "bin/python"))
    launcher = zipfile.ZipInfo("base/bin/python3")
    launcher.external_attr = 0o100755 << 16
    with zipfile.ZipFile(game.pack, "w") as archive:
        archive.writestr("pack.json", json.dumps(facts))
        archive.writestr(launcher, f'#!/bin/sh\nexec {python} "$@"\n')
        for name, text in (files or {}).items():
            archive.writestr(name, text)


def python_of(game, **env):
    return game.play(IDENTIFY, env=env).told[0][1].rpartition("/")[2]


def complaint_of(game, *also):
    return game.play(IDENTIFY, env={"PATH": ""}, expect=["found no usable Python", *also]).output


def test_it_goes_before_path_and_after_each_python_that_the_user_names(game, tmp_path):
    named = make_venv(tmp_path / "named")
    write_pack(game)
    assert python_of(game, PINGS_PYTHON=named) == "named"
    game.write("addons/pings/.local/python.txt", str(named))
    assert python_of(game) == "named"
    named.unlink()
    in_the_project = make_venv(game.path / ".venv")
    assert python_of(game) == ".venv"
    assert not game.unpacked.exists()
    in_the_project.unlink()
    assert python_of(game) == "packed"
    assert (game.path / "addons/pings/.local/.gitignore").read_text() == "*\n"


def test_it_is_unpacked_once_and_again_when_it_changes(game):
    layers = {"extras/a/x": "a", "extras/z/x": "z", "base/x": "base", "base/é/.empty": ""}
    write_pack(game, layers)
    python_of(game)
    assert (game.unpacked / "x").read_text() == "a"
    assert (game.unpacked / "é/.empty").is_file()

    (game.unpacked / "mark").touch()
    os.utime(game.pack, (0, 0))
    python_of(game)
    assert (game.unpacked / "mark").exists()

    write_pack(game, {"base/x": "newer"})
    python_of(game)
    assert (game.unpacked / "x").read_text() == "newer"
    assert not (game.unpacked / "mark").exists()

    game.pack.unlink()
    assert python_of(game) == "packed"


def test_only_other_versions_and_abandoned_drafts_are_dropped(game, tmp_path):
    runtime = game.path / RUNTIME
    other_system = pack_name("windows-x86_64").removesuffix(".pack")
    for folder in ("pings-0.0.1-macos", "draft-1", "draft-2", other_system):
        game.write(f"{RUNTIME}/{folder}/lib/.file", "")
    os.utime(runtime / "draft-1", (0, 0))
    (runtime / "pings-0.0.1-macos/link").symlink_to(tmp_path / "packed")
    write_pack(game)
    assert python_of(game) == "packed"
    assert {path.name for path in runtime.iterdir()} == {game.pack.stem, other_system, "draft-2"}


def test_several_godots_may_unpack_it_at_once(game):
    write_pack(game, {f"base/lib/{number}": "x" for number in range(1000)})
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(python_of, [game] * 3)) == ["packed"] * 3
    assert list(game.unpacked.parent.iterdir()) == [game.unpacked]
    assert len(list(game.unpacked.glob("lib/*"))) == 1000


def test_a_missing_one_is_named_in_the_errors_first_line(game):
    game.write(f"{FOLDER}/pings-0.0.1-{PLATFORM}.pack", "")
    assert f"Python. A{how_to_get(PLATFORM)[1:]}.\nTried:" in complaint_of(game)


def test_one_that_is_unfit_says_so_and_leaves_nothing(game):
    write_pack(game, {"base/x": "the content"})
    whole = game.pack.read_bytes()
    for content in (b"", whole[:-30], b"version https://git-lfs.github.com/spec/v1\n"):
        game.pack.write_bytes(content)
        assert ".pack): it is damaged" in complaint_of(game)
    game.pack.write_bytes(whole.replace(b"the content", b"the c0ntent"))
    assert "if it is damaged, get it again" in complaint_of(game, "CRC error")
    for name in LEADING_OUT:
        write_pack(game, {f"base/{name}": ""})
        assert ".pack): it is damaged" in complaint_of(game)
    write_pack(game, pings="0.0.1")
    assert ".pack): it is a pack of Pings 0.0.1" in complaint_of(game)
    assert list(game.unpacked.parent.iterdir()) == []
    assert python_of(game) == "on path"


def test_a_folder_that_cant_be_written_is_named(game):
    write_pack(game)
    game.write(RUNTIME, "a file in the way")
    assert ".pack): can't write" in complaint_of(game, "Could not create directory")
