"""Orders for bundles, and what comes of them."""

import pytest

from pings_py.compiled.names import SHARED, file_name, hot_modules
from pings_py.export.bundle import build_bundle
from pings_py.export.order import Order
from pings_py.export.target import ExportError, target_of
from tests.cli.support import snapshot
from tests.export import foreign
from tests.harness.game import ROOT

ELSEWHERE = target_of("Linux", ["arm64"])
NO_BYTECODE = (
    "The game's first start will be slow, because there is no Python 3.99 here to make its "
    "bytecode. Fix: put python3.99 on PATH."
)


def compiled_modules(platform):
    return {f"{platform}/{file_name(module, platform)}" for module in (*hot_modules(), SHARED)}


def windows_order(tmp_path, monkeypatch):
    """A game for Windows, with all that it needs. Its fake binaries are never for this machine."""
    for module in ("assembly", "bundle"):
        monkeypatch.setattr(f"pings_py.export.{module}.this_machine", lambda: ELSEWHERE)
    binaries = {
        "windows-x86_64": foreign.windows_binary("python3.dll"),
        "macos-arm64": foreign.mac_binary(),
        "macos-x86_64": foreign.mac_binary(machine=foreign.INTEL),
    }
    files = {name: binaries[each] for each in binaries for name in compiled_modules(each)}
    foreign.write_files(tmp_path / "compiled", files)
    monkeypatch.setattr("pings_py.compiled.names.FOLDER", tmp_path / "compiled")
    addon = tmp_path / "game/addons/pings"
    files = {"native/bin/libpings.windows.x86_64.dll": foreign.windows_binary()}
    for name in ("LICENSE", "native/pings.gdextension"):
        files[name] = (ROOT / "addons/pings" / name).read_bytes()
    foreign.write_files(addon, files)
    (tmp_path / "out").mkdir()
    return Order(
        tmp_path / "game",
        target_of("Windows", ["x86_64"]),
        tmp_path / "out",
        foreign.windows_python(tmp_path / "game/runtimes/windows"),
        foreign.numpy_wheel(tmp_path),
    )


def names_in(folder):
    return {file.relative_to(folder).as_posix() for file in snapshot(folder)}


def refusal(order):
    before = snapshot(order.destination)
    with pytest.raises(ExportError) as caught:
        build_bundle(order)
    assert snapshot(order.destination) == before
    return str(caught.value)
