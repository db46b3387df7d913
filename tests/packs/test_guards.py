"""What stops a build: a download that is not the pinned one, and a broken promise."""

import hashlib
import io
import json
import sys
import zipfile

import pytest

from tests.harness.game import ROOT
from tools import downloads
from tools.compiler import cross
from tools.packs import PackError, promises

WHEEL = "numpy-1.0-cp313-cp313-any.whl"


def test_only_the_pinned_file_is_kept_and_it_is_fetched_once(tmp_path, monkeypatch):
    wheel, fetched = io.BytesIO(), []
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("numpy/__init__.py", "")

    def download(_platform, files, folder):
        fetched.extend(files)
        (folder / WHEEL).write_bytes(wheel.getvalue())

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(downloads, "_download", download)
    monkeypatch.setitem(downloads.PINS, "toy", {WHEEL: "0" * 64})
    with pytest.raises(downloads.DownloadError, match=r"has the checksum \w+, and pins\.toml says"):
        downloads.package("toy", "numpy")
    assert not list(tmp_path.rglob("numpy*"))

    downloads.PINS["toy"][WHEEL] = hashlib.sha256(wheel.getvalue()).hexdigest()
    for _ in range(2):
        assert (downloads.package("toy", "numpy") / "numpy/__init__.py").is_file()
    assert fetched == [WHEEL, WHEEL]


def test_an_environment_is_checked_before_it_is_installed_and_follows_its_pins(
    tmp_path, monkeypatch
):
    name, prefix, installed = "toy-1-0.conda", tmp_path / "toy", []

    def micromamba(table, _files, cache, _prefix, option):
        (cache / name).write_bytes(b"toy")
        if option != "--download-only":
            installed.append(table)
            (prefix / "conda-meta").mkdir(parents=True)
            record = {"fn": name, "sha256": downloads.PINS[table][name]}
            (prefix / "conda-meta/toy.json").write_text(json.dumps(record))

    monkeypatch.setattr(downloads, "_conda_exactly", micromamba)
    monkeypatch.setitem(downloads.PINS, "toy", {name: hashlib.sha256(b"toy").hexdigest()})
    for _ in range(2):
        downloads.install("toy", prefix)
    downloads.PINS["toy"][name] = "0" * 64
    with pytest.raises(downloads.DownloadError, match="has the checksum"):
        downloads.install("toy", prefix)
    assert installed == ["toy"]


def test_every_platform_has_pins():
    assert set(downloads.PINS) == {*cross.PLATFORMS, "web", "emscripten", "wine", "windows-godot"}


def test_a_base_that_is_too_large_is_refused():
    with pytest.raises(PackError, match="more than 34 MB"):
        promises.check_size("linux-x86_64", {"large": bytes(promises.MOST_BYTES + 1)})


def test_a_path_of_this_machine_is_refused():
    with pytest.raises(PackError, match="holds a path of this machine"):
        promises.check_files("linux-x86_64", {"a.pyc": bytes(ROOT / "pings_py")})


def test_a_binary_that_needs_a_newer_glibc_is_refused(monkeypatch):
    monkeypatch.setattr(promises, "Elf", lambda _: type("Elf", (), {"oldest_glibc": (2, 29)}))
    with pytest.raises(PackError, match=r"a\.so needs glibc 2\.29"):
        promises.check_files("linux-x86_64", {"a.so": b""})


@pytest.mark.skipif(sys.platform != "linux", reason="packs are built on Linux")
def test_with_no_micromamba_on_path_the_pinned_one_is_fetched(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    downloads.conda_create(
        tmp_path / "empty", "--offline", MAMBA_ROOT_PREFIX=str(tmp_path / "root")
    )
    assert (tmp_path / "empty/conda-meta").is_dir()
