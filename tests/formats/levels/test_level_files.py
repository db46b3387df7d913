"""Reading a level that is damaged, foreign, newer, stale or moved."""

import shutil
import struct
import zlib
from pathlib import Path

import pytest

from pings_py.formats.levels import sources
from pings_py.formats.levels.file import LevelError, read, write
from pings_py.protocol.variant import decode, encode

SAMPLE = Path(__file__).parents[2] / "levels/samples/format-1.level"
BYTES = SAMPLE.read_bytes()
FILES = {
    "vault.tscn": b"[gd_scene]\n\n[node]\n",
    "rock.glb": b"glTF\0\r\n\1",
    "rock.glb.import": b'[remap]\npath="a"\n[params]\nscale=1\n',
    "addons/pings/minds/guard.tres": b"[resource]\n",
}


def edited(**fields):
    return BYTES[:12] + zlib.compress(encode(decode(zlib.decompress(BYTES[12:])) | fields))


def make_project(folder, files):
    for name, content in (files | {"project.godot": b""}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


@pytest.fixture(params=["game/levels/vault.level", "tests/vault.level"])
def level(request, tmp_path):
    """Of the project in `game`."""
    path, game, content = tmp_path / request.param, tmp_path / "game", read(SAMPLE)
    make_project(game, FILES)
    content.sources = sources.digests(game, ["res://" + name for name in FILES])
    content.project = sources.way_to_project(path, game)
    write(path, content)
    return path


def test_format_1_opens():
    museum = read(SAMPLE)
    assert museum.nodes.position[museum.nodes.path == "Start"].tolist() == [[1, 0, 12]]
    assert museum.snapshot.entities.minds.used_count() == 3
    assert museum.patrols["Searchlight"].times[-1] == pytest.approx(3)
    assert museum.presets["res://pings/coin.tres"].own["metal"] == "gold"
    assert "Wall" in museum.colliders.bodies.path


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is not a Pings level"),
        (b"PINGSREC\3\0\0\0", "is not a Pings level"),
        (BYTES[:8] + struct.pack("<I", 2) + BYTES[12:], "format 2, .* upgrade"),
        (BYTES[:8] + bytes(4) + BYTES[12:], "is damaged"),
        (BYTES[:-1], "is damaged or cut short"),
        (BYTES + b"\n", "is damaged"),
        (BYTES.replace(b"\n", b"\r\n"), "is damaged"),
        (BYTES[:12] + zlib.compress(encode([1])), "is damaged"),
        (edited(nodes=3), "is damaged"),
        (edited(sources=3), "is damaged"),
        (edited(nodes={}), "is damaged .the patrol of 'Square/Follow'"),
        (edited(ping_types={}), "is damaged .it lacks the ping type"),
        (edited(colliders={"pieces": {"body": [7]}}), "is damaged"),
        (edited(weather="rain"), "holds 'Level.weather', .* upgrade"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(tmp_path, content, cause):
    (tmp_path / "bad.level").write_bytes(content)
    with pytest.raises(LevelError, match=rf"bad\.level .*{cause}"):
        read(tmp_path / "bad.level")


def test_a_missing_file_is_named_where_it_was_looked_for(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(FileNotFoundError, match="`pings level GAME SCENE` writes one") as caught:
        read("vault.level")
    assert Path(caught.value.filename).parent.samefile(tmp_path)
    with pytest.raises(FileNotFoundError, match=r"give one on disk: 'res://vault\.level'"):
        read("res://vault.level")


def test_no_flipped_bit_passes(tmp_path):
    for place in (*range(14), *range(14, len(BYTES), 37)):
        spoilt = bytearray(BYTES)
        spoilt[place] ^= 1 << place % 8
        (tmp_path / "bad.level").write_bytes(spoilt)
        with pytest.raises(LevelError):
            read(tmp_path / "bad.level")


@pytest.mark.parametrize("name", FILES)
def test_a_changed_source_makes_it_stale(level, tmp_path, name):
    (tmp_path / "game" / name).write_bytes(FILES[name] + b"2")
    with pytest.raises(LevelError, match=f"stale: res://{name} changed .* export res://museum"):
        read(level)
    assert read(level, allow_stale=True)


def test_a_deleted_scene_makes_it_stale(level, tmp_path):
    (tmp_path / "game/vault.tscn").unlink()
    with pytest.raises(LevelError, match=r"stale: res://vault\.tscn"):
        read(level)


def test_another_machines_checkout_does_not(level, tmp_path):
    game = tmp_path / "game"
    (game / "vault.tscn").write_bytes(FILES["vault.tscn"].replace(b"\n", b"\r\n")[:-2])
    (game / "rock.glb.import").write_bytes(b'[remap]\r\npath="b"\r\n[params]\r\nscale=1\r\n')
    assert read(level)
    (game / "rock.glb.import").unlink()
    assert read(level)


def test_it_opens_away_from_its_project_and_in_another(level, tmp_path):
    other = tmp_path / "far/away"
    other.mkdir(parents=True)
    (tmp_path / "game/vault.tscn").write_text("changed")
    assert read(shutil.copy(level, other))
    make_project(other, {"addons/pings/minds/guard.tres": b"newer"})
    assert read(other / level.name)


def test_the_same_content_leaves_the_file_alone_however_it_was_packed(level):
    packed = level.read_bytes()
    loosely = packed[:12] + zlib.compress(zlib.decompress(packed[12:]), 1)
    level.write_bytes(loosely)
    write(level, read(level))
    assert level.read_bytes() == loosely


def test_a_full_disk_leaves_the_old_file(level, monkeypatch):
    def fill(path, content):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    before, content = level.read_bytes(), read(level)
    content.scene = "res://other.tscn"
    monkeypatch.setattr(Path, "write_bytes", fill)
    with pytest.raises(OSError, match="No space"):
        write(level, content)
    assert (level.read_bytes(), list(level.parent.iterdir())) == (before, [level])
