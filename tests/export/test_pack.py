"""Reading a runtime pack."""

import os
import zipfile

import pytest

from pings_py.export import pack
from pings_py.export.pack import Pack, find_pack
from pings_py.export.target import ExportError, target_of
from tools.packs.archive import write_pack

FACTS = {
    "python": "3.13",
    "numpy": "2.0.0",
    "modules": ["os", "ssl"],
    "extras": {"numpy.linalg": ["numpy.linalg", "numpy.roots"], "ssl": ["ssl"], "editor": []},
    "exempt": ["numpy.linalg.norm"],
}
FILES = {
    "base/bin/python3": b"program",
    "base/lib/blas.so": b"small",
    "base/README.txt": b"",
    "extras/numpy.linalg/lib/blas.so": b"large",
    "extras/ssl/lib/ssl.so": b"",
}
LEADING_OUT = ["../out", "lib/../../out", r"..\out", "C:out", "/dev/null/out"]


def written(folder, files=FILES, **facts):
    write_pack(folder / "a.pack", "linux-x86_64", FACTS | facts, files)
    return folder / "a.pack"


@pytest.mark.parametrize(
    ("names", "extras"),
    [
        (["numpy", "numpy.dot", "numpy.linalg.norm", "sslx", "os"], []),
        (["numpy.linalg"], ["numpy.linalg"]),
        (["numpy.linalg.norm", "numpy.linalg.inv"], ["numpy.linalg"]),
        (["ssl.SSLContext", "numpy.roots"], ["numpy.linalg", "ssl"]),
    ],
)
def test_a_name_needs_the_extra_that_lists_it_or_one_above_it(tmp_path, names, extras):
    assert Pack(written(tmp_path)).extras_for(names) == extras


def test_an_extra_is_laid_over_the_base(tmp_path):
    Pack(written(tmp_path)).unpack(tmp_path / "slim")
    assert (tmp_path / "slim/lib/blas.so").read_bytes() == b"small"
    assert os.access(tmp_path / "slim/bin/python3", os.X_OK)

    Pack(written(tmp_path)).unpack(tmp_path / "more", ["numpy.linalg"])
    assert (tmp_path / "more/lib/blas.so").read_bytes() == b"large"
    assert not (tmp_path / "more/lib/ssl.so").exists()


def test_a_missing_pack_is_named(tmp_path):
    platform = target_of("Windows", ["x86_64"]).platform
    with pytest.raises(ExportError, match=r"add pings-.*-windows-x86_64\.pack, .* to addons/pings"):
        find_pack(tmp_path, platform)


def test_a_pack_of_another_version_is_refused(tmp_path):
    with pytest.raises(ExportError, match=r"a pack of Pings 0\.0\.1; add pings-"):
        Pack(written(tmp_path, pings="0.0.1"))


def test_a_damaged_pack_is_refused(tmp_path):
    file = written(tmp_path)
    file.write_bytes(file.read_bytes()[:-40])
    with pytest.raises(ExportError, match="is damaged"):
        Pack(file)
    for manifest in ("{}", "[]", "{"):
        with zipfile.ZipFile(file, "w") as archive:
            archive.writestr(pack.MANIFEST, manifest)
        with pytest.raises(ExportError, match="is damaged"):
            Pack(file)


@pytest.mark.parametrize("name", LEADING_OUT)
def test_a_pack_writes_only_into_its_folder(tmp_path, name):
    with pytest.raises(ExportError, match="leads out of the pack"):
        Pack(written(tmp_path, {f"base/{name}": b""})).unpack(tmp_path / "folder")
    assert not (tmp_path / "out").exists()
