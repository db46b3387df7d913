"""Bundles that are made out of a runtime pack. The packs here hold no real code."""

from dataclasses import replace

import pytest

from pings_py.export import bundle
from pings_py.export.binaries import read_binary
from pings_py.export.bundle import build_bundle
from pings_py.export.pack import FOLDER, pack_name
from pings_py.export.target import target_of
from tests.export import foreign
from tests.export.orders import ELSEWHERE, NO_BYTECODE, names_in, refusal, windows_order
from tools.packs.archive import write_pack

PACKAGES = "lib/python3.99/site-packages"
FACTS = {
    "python": "3.99",
    "numpy": "2.0.0",
    "modules": ["json", "numpy", "ssl"],
    "extras": {"numpy.linalg": ["numpy.linalg"], "ssl": ["ssl"], "editor": []},
    "exempt": [],
}
FILES = {
    "base/python.exe": b"",
    f"base/{PACKAGES}/numpy/packed.pyc": b"",
    f"extras/numpy.linalg/{PACKAGES}/numpy.libs/blas.dll": b"",
    "extras/ssl/_ssl.pyd": b"",
    "extras/editor/export.py": b"",
}
ALWAYS = {".gdignore", "README.txt", "game/.gdignore", "python.exe"}


def add_pack(order, platform="windows-x86_64", files=FILES):
    file = order.project / FOLDER / pack_name(platform)
    write_pack(file, platform, FACTS, files)
    return file


@pytest.fixture
def named(tmp_path, monkeypatch):
    return windows_order(tmp_path, monkeypatch)


@pytest.fixture
def order(named):
    add_pack(named)
    return replace(named, runtime_folder=None, numpy_wheel=None)


def test_a_game_gets_the_base_and_only_the_extras_that_its_python_uses(order):
    result = build_bundle(order)
    assert result.warnings == []
    assert names_in(result.folder) == {*ALWAYS, f"{PACKAGES}/numpy/packed.pyc"}

    foreign.write_files(order.project, {"guard.py": b"import numpy as np\nnp.linalg.inv(a)"})
    names = names_in(build_bundle(order).folder)
    assert f"{PACKAGES}/numpy.libs/blas.dll" in names
    assert "_ssl.pyd" not in names

    foreign.write_files(order.project, {"net.py": b"import ssl"})
    result = build_bundle(order)
    assert "_ssl.pyd" in names_in(result.folder)
    assert result.summary.endswith("For the game's own Python it has numpy.linalg, ssl.")


def test_what_the_pack_lacks_fails_the_export(order):
    foreign.write_files(order.project, {"guard.py": b"import json, fcntl"})
    assert refusal(order).startswith("res://guard.py imports fcntl, which")


def test_a_missing_or_misnamed_pack_says_how_to_get_the_right_one(order):
    for_mac = replace(order, target=target_of("macOS", ["universal"]))
    advice = f"add {pack_name('macos')}, from Pings' release, to addons/pings/packs/"
    assert refusal(for_mac) == f"there is no runtime pack for macos; {advice}"
    file = add_pack(order)
    file.rename(file.with_name(pack_name("macos")))
    assert refusal(for_mac).endswith(f"is for windows-x86_64; {advice}")
    assert "export for x86_64" in refusal(replace(order, target=target_of("Windows", ["arm64"])))


def test_an_editor_that_runs_on_a_pack_never_bundles_that_python(order, monkeypatch):
    monkeypatch.setattr(bundle, "is_running_from_a_pack", lambda: True)
    for_here = replace(order, target=ELSEWHERE)
    assert "there is no runtime pack for linux-arm64" in refusal(for_here)


def test_a_named_python_wins_over_the_pack(order, named):
    assert "python399.dll" in names_in(build_bundle(named).folder)


def test_a_named_wheel_replaces_the_packs_numpy(order, named, tmp_path):
    foreign.write_files(order.project, {"guard.py": b"import numpy.linalg"})
    result = build_bundle(replace(order, numpy_wheel=named.numpy_wheel))
    assert result.warnings == [NO_BYTECODE]
    assert names_in(result.folder) - ALWAYS == {
        *("game/guard.py", "licences/numpy.txt", f"{PACKAGES}/numpy/__init__.py"),
        *("no-bytecode.txt", f"{PACKAGES}/numpy/_core/_multiarray_umath.pyd"),
        f"{PACKAGES}/numpy/f2py.py",
    }
    for_mac = foreign.numpy_wheel(tmp_path, foreign.MAC_WHEEL, foreign.mac_binary())
    assert "is for macOS arm64, not for Windows" in refusal(replace(order, numpy_wheel=for_mac))


def test_a_game_for_one_kind_of_mac_gets_no_code_for_the_other(order):
    files = {
        "base/bin/python3": foreign.universal(is_program=True),
        "base/bin/python3._pth": b"",
        "base/lib/intel.so": foreign.mac_binary(machine=foreign.INTEL),
    }
    add_pack(order, "macos", files)
    folder = build_bundle(replace(order, target=target_of("macOS", ["arm64"]))).folder
    assert str(read_binary(folder / "bin/python3.bin").target) == "macOS arm64"
    assert foreign.mac_signatures((folder / "bin/python3.bin").read_bytes())
    assert not (folder / "lib/intel.so").exists()
