"""What `pings install` does to a game's files."""

import json
import shutil
import sys
import zipfile

import pytest

from pings_py import __version__
from pings_py.export.pack import pack_name
from tests.cli.support import AUTOLOAD, PLUGIN, pings, refusal, run, snapshot
from tests.harness.game import ROOT


@pytest.fixture
def folder(tmp_path):
    game = tmp_path / "Zoë's game"
    game.mkdir()
    (game / "project.godot").write_bytes(b"config_version=5\n")
    return game


def test_install_adds_the_addon_and_names_this_python(folder):
    result = pings("install", folder)
    assert (result.returncode, result.stderr) == (0, "")
    assert (folder / "project.godot").read_text() == (
        f"config_version=5\n\n[autoload]\n\n{AUTOLOAD}\n\n"
        f"[editor_plugins]\n\nenabled=PackedStringArray({PLUGIN})\n"
    )
    addon = folder / "addons/pings"
    assert (addon / "LICENSE").read_bytes() == (ROOT / "LICENSE").read_bytes()
    assert (addon / "native/.gdignore").exists()
    assert (addon / ".local/python.txt").read_bytes() == sys.executable.encode() + b"\n"


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_no_path_of_this_machine_reaches_version_control(folder):
    pings("install", folder)
    run("git", "init", cwd=folder)
    run("git", "add", ".", cwd=folder)
    assert "addons/pings/plugin.cfg" in run("git", "ls-files", cwd=folder).stdout
    assert run("git", "grep", "--cached", "-lF", sys.executable, cwd=folder).stdout == ""


def test_a_second_install_touches_nothing(folder):
    pings("install", folder)
    before = {file: file.stat().st_mtime_ns for file in snapshot(folder)}
    assert pings("install", folder / "project.godot").returncode == 0
    assert {file: file.stat().st_mtime_ns for file in snapshot(folder)} == before


@pytest.mark.skipif(sys.platform == "win32", reason="uses a link and POSIX modes")
def test_a_linked_project_file_stays_a_link_and_keeps_its_mode(folder):
    real = (folder / "project.godot").rename(folder / "real.godot")
    real.chmod(0o640)
    (folder / "project.godot").symlink_to(real)
    pings("install", folder)
    assert (folder / "project.godot").is_symlink()
    assert AUTOLOAD in real.read_text()
    assert real.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize(
    ("project", "cause"),
    [
        (b'[autoload]\nPings="*res://radar.gd"\n', "autoload named Pings (res://radar.gd)"),
        (b'[autoload]\nPings="*uid://radar"\n', "autoload named Pings (uid://radar)"),
        (b"[autoload]\nPings=3\n", "autoload named Pings (3)"),
        (b'[application]\nconfig/features=["4.6", "Double Precision"]', "double-precision Godot"),
        (b"config_version=4\n", "Godot 3"),
        (b"\xef\xbb\xbf; Old.\nconfig_version=4\n", "Godot 3"),
        ("config_version=5\n".encode("utf-16"), "UTF-8"),
        (b"; Mine.\rconfig_version=5\r", "CR line ends"),
        (b'[application]\nconfig/name="Open\n', "line 2: this value is not complete"),
        (b"[input]\njump={\n", "line 2: this value is not complete"),
        (b"a=1\n<<<<<<< HEAD\nb=1\n=======\nb=2\n>>>>>>> theirs\n", "line 2: a merge conflict"),
        (b"a=1\n# not a comment to Godot\n", "line 2: expected name=value"),
        (b"[editor_plugins]\nenabled=true\n", "line 2: editor_plugins/enabled should be a list"),
    ],
)
def test_a_refusal_names_the_cause_and_changes_nothing(folder, project, cause):
    (folder / "project.godot").write_bytes(project)
    assert cause in refusal(pings("install", folder))
    assert snapshot(folder) == {folder / "project.godot": project}


def test_the_wrong_folder_is_refused(tmp_path):
    assert "has no project.godot" in refusal(pings("install", tmp_path))
    assert "is not a folder" in refusal(pings("install", tmp_path / "missing"))


def test_a_failed_copy_leaves_the_plugin_off(folder):
    (folder / "addons").write_text("in the way")
    assert "addons" in refusal(pings("install", folder))
    assert (folder / "project.godot").read_bytes() == b"config_version=5\n"


def test_version():
    assert pings("--version").stdout == f"pings {__version__}\n"


def test_packs_stay_as_does_the_choice_to_commit_them_and_unfit_ones_are_named(folder):
    def add_pack(name, version, platform):
        with zipfile.ZipFile(packs / name, "w") as archive:
            archive.writestr("pack.json", json.dumps({"pings": version, "platform": platform}))

    pings("install", folder)
    packs = folder / "addons/pings/packs"
    add_pack(pack_name("web"), __version__, "web")
    add_pack("pings-0.0.1-macos.pack", "0.0.1", "macos")
    add_pack("web (1).pack", __version__, "web")
    (packs / pack_name("linux-arm64")).write_text("half a download")
    (packs / ".gitignore").write_text("")
    before = snapshot(packs)

    said = pings("install", folder).stdout
    assert snapshot(packs) == before
    assert ".pack" not in (folder / "addons/pings/.manifest").read_text()
    assert f"macos.pack is for Pings 0.0.1; delete it, and add {pack_name('macos')}" in said
    assert f"web (1).pack has been renamed; call it {pack_name('web')}" in said
    assert "linux-arm64.pack is damaged; get it again" in said

    found = pings("doctor", folder, GODOT=folder / "none").stdout
    assert f"ok    pack       {pack_name('web')}\n" in found
    assert found.count("note  pack ") == 3
