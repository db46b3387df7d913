"""A new version of the addon replaces an old one, and nothing of the user's is lost."""

import shutil

import pytest

from pings_py.cli.addon_copy import copy_addon
from pings_py.cli.files import read_tree


@pytest.fixture
def addon(tmp_path):
    return tmp_path / "game/addons/pings"


@pytest.fixture
def release(tmp_path, addon):
    def install(files):
        source = tmp_path / "release"
        shutil.rmtree(source, ignore_errors=True)
        for name, content in files.items():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            (source / name).write_bytes(content)
        return [backup.read_bytes() for backup in copy_addon(source, addon)]

    return install


def test_stale_files_go_and_the_users_own_stay(release, addon):
    release({"kept.gd": b"1", "old/icon.svg": b"1"})
    (addon / "old/icon.svg.import").write_bytes(b"made by Godot")
    (addon / "mine.gd").write_bytes(b"mine")
    assert release({"kept.gd": b"2", "new.gd": b"2"}) == []
    files = read_tree(addon)
    del files[".manifest"]
    assert files == {"kept.gd": b"2", "new.gd": b"2", "mine.gd": b"mine"}
    assert not (addon / "old").exists()


def test_edited_files_are_set_aside_each_time(release, addon):
    release({"kept.gd": b"1", "old.gd": b"1"})
    (addon / "kept.gd").write_bytes(b"patched")
    (addon / "old.gd").write_bytes(b"also patched")
    assert release({"kept.gd": b"2"}) == [b"patched", b"also patched"]
    (addon / "kept.gd").write_bytes(b"patched again")
    assert release({"kept.gd": b"2"}) == [b"patched again"]
    assert (addon / ".local/backup-1/kept.gd").read_bytes() == b"patched"


def test_a_users_file_whose_name_a_new_version_takes_is_set_aside(release, addon):
    release({"kept.gd": b"1"})
    (addon / "extra.gd").write_bytes(b"mine")
    assert release({"extra.gd": b"ours"}) == [b"mine"]


def test_line_ends_changed_by_git_are_no_edit(release, addon):
    release({"kept.gd": b"1\n", "old.gd": b"1\n"})
    for file in addon.iterdir():
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    assert release({"kept.gd": b"2\n"}) == []
    assert not (addon / "old.gd").exists()


def test_a_damaged_manifest_removes_nothing_outside_the_addon(release, addon):
    release({"kept.gd": b"1"})
    (addon / "../level.gd").write_bytes(b"mine")
    (addon / ".manifest").write_bytes(b"0 ../level.gd\n\xff\n")
    release({"kept.gd": b"1"})
    assert (addon / "../level.gd").read_bytes() == b"mine"
