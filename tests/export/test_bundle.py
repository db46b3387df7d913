"""What goes into a bundle, and what is refused. None of this needs Godot."""

import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from pings_py.compiled.names import SHARED, file_name, hot_modules
from pings_py.export.binaries import read_binary
from pings_py.export.bundle import Order, build_bundle
from pings_py.export.linker import Linker
from pings_py.export.runtime import running_runtime
from pings_py.export.target import ExportError, target_of, this_machine
from tests.cli.support import snapshot
from tests.export import foreign
from tests.harness.game import ROOT
from tools.package import universal

MAC_WHEEL = "numpy-2.0.0-cp399-cp399-macosx_14_0_arm64.whl"


def compiled_modules(platform):
    return {f"{platform}/{file_name(module, platform)}" for module in (SHARED, *hot_modules())}


@pytest.fixture
def order(tmp_path, monkeypatch):
    """A game for Windows, with all that it needs."""
    binaries = {
        "windows-x86_64": foreign.windows_binary("python3.dll"),
        "macos-arm64": foreign.mac_binary(),
        "macos-x86_64": foreign.mac_binary(machine=0x01000007),
    }
    for platform, binary in binaries.items():
        files = dict.fromkeys(compiled_modules(platform), binary)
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


def test_a_windows_game_gets_the_named_python_trimmed_and_the_dlls_that_it_needs(order):
    result = build_bundle(order)
    assert result.warnings == []
    names = names_in(result.folder)
    packages = "lib/python3.99/site-packages"
    assert f"{packages}/pings_py/core/engine.py" in names
    assert f"{packages}/pings_py/cli/main.py" not in names
    assert {name for name in names if "pings_py" not in name} == {
        *(".gdignore", "README.txt", "bundle.json", "game/.gdignore"),
        *("python.exe", "python._pth", "python399.dll", "python3.dll", "VCRUNTIME140.dll"),
        *("_ctypes.pyd", "libffi-8.dll", "lib/python3.99/os.py"),
        *(f"{packages}/numpy/__init__.py", f"{packages}/numpy/_core/_multiarray_umath.pyd"),
        *("native/pings.gdextension", "native/bin/libpings.windows.x86_64.dll"),
        *("licences/Pings.txt", "licences/Python.txt", "licences/numpy.txt"),
    }


def test_a_game_gets_its_own_platforms_compiled_modules_or_a_warning(order, tmp_path):
    binaries = build_bundle(order).folder.glob("**/pings_py/compiled/*/pings_py.*")
    shipped = {f"{file.parent.name}/{file.name}" for file in binaries}
    assert shipped == compiled_modules("windows-x86_64")
    (order.runtime_folder / "python3.dll").unlink()
    assert "needs python3.dll" in build_bundle(order).warnings[0]
    shutil.rmtree(tmp_path / "compiled/windows-x86_64")
    (warning,) = build_bundle(order).warnings
    assert warning == (
        "The game will run the engine uncompiled, and so slowly, because there are no compiled "
        "modules for windows-x86_64. Fix: install the addon from its zip."
    )


def test_a_universal_mac_game_is_warned_of_a_python_for_half_of_the_macs(order, tmp_path):
    halves = [foreign.mac_binary(machine=machine) for machine in (0x01000007, 0x0100000C)]
    library = order.project / "addons/pings/native/bin/libpings.macos.dylib"
    library.write_bytes(universal(halves))
    assert str(read_binary(library).target) == "macOS arm64 and x86_64"
    mac = replace(
        order,
        target=target_of("macOS", ["universal"]),
        runtime_folder=foreign.mac_python(tmp_path / "mac"),
        numpy_wheel=foreign.numpy_wheel(tmp_path, MAC_WHEEL, foreign.mac_binary()),
    )
    result = build_bundle(mac)
    assert result.warnings == ["The game will work only on macOS arm64, as its Python does."]
    assert {"bin/python3", "lib/libpython3.99.dylib"} <= names_in(result.folder)

    foreign.mac_python(tmp_path / "mac", libpython="/Library/Frameworks/Python")
    assert "needs /Library/Frameworks/Python, so it can't be moved" in refusal(mac)


@pytest.mark.parametrize(
    ("system", "features", "cause"),
    [
        ("Web", ["wasm32"], "but not on Web"),
        ("Android", ["arm64"], "but not on Android"),
        ("Linux", ["x86_32"], "x86_64 or arm64"),
        ("Linux", ["x86_64", "double"], "double-precision"),
    ],
)
def test_platforms_that_cant_work_are_refused(system, features, cause):
    with pytest.raises(ExportError, match=cause):
        target_of(system, features)


def test_a_missing_or_wrong_runtime_is_named(order, tmp_path):
    if sys.platform != "win32":
        assert "set pings/runtime_folder" in refusal(replace(order, runtime_folder=None))
    assert "doesn't exist" in refusal(replace(order, runtime_folder=tmp_path / "gone"))
    assert "lacks python.exe" in refusal(replace(order, runtime_folder=tmp_path))
    for_arm = replace(order, target=target_of("Windows", ["arm64"]))
    assert "is for Windows x86_64, not for Windows arm64" in refusal(for_arm)

    (order.runtime_folder / "vcruntime140.dll").unlink()
    assert "needs VCRUNTIME140.dll" in refusal(order)
    (order.runtime_folder / "python.exe").write_bytes(foreign.windows_binary()[:70])
    assert "python.exe is damaged" in refusal(order)
    (order.runtime_folder / "python399.dll").rename(order.runtime_folder / "python310.dll")
    assert "holds Python 3.10" in refusal(order)


@pytest.mark.parametrize(
    ("name", "binary", "cause"),
    [
        ("numpy-2.0.0-cp312-cp312-win_amd64.whl", None, "is not for Python 3.99"),
        ("numpy-1.25.0-cp399-cp399-win_amd64.whl", None, "older than numpy 1.26"),
        ("scipy-2.0.0-cp399-cp399-win_amd64.whl", None, "not the name of a numpy wheel"),
        (MAC_WHEEL, foreign.mac_binary(), "is for macOS arm64, not for Windows x86_64"),
    ],
    ids=["python", "old", "scipy", "platform"],
)
def test_a_wheel_that_doesnt_match_is_refused(order, tmp_path, name, binary, cause):
    assert cause in refusal(replace(order, numpy_wheel=foreign.numpy_wheel(tmp_path, name, binary)))


def test_without_a_whole_wheel_the_error_says_how_to_get_one(order):
    command = "pip download numpy --only-binary :all: --platform win_amd64 --python-version 3.99"
    assert command in refusal(replace(order, numpy_wheel=None))
    order.numpy_wheel.write_bytes(order.numpy_wheel.read_bytes()[:100])
    assert "is damaged" in refusal(order)


def test_without_the_native_library_it_warns_or_refuses_as_the_setting_asks(order):
    shutil.rmtree(order.project / "addons/pings/native/bin")
    (warning,) = build_bundle(order).warnings
    assert "will use the process transport, because the addon has no native library" in warning
    assert build_bundle(replace(order, transport="process")).warnings == []
    assert "transport is embedded, but" in refusal(replace(order, transport="embedded"))


def test_the_games_own_python_files_keep_their_paths_and_nothing_else_comes(order):
    wanted = ["guard.py", "ai/ünits/scout.py", "addons/other/part.py", "ai/orders.json"]
    others = ["notes.json", "drafts/old.py", ".hidden/a.py", "addons/pings/native/build.py"]
    others += ["tools/.gdignore", "tools/a.py", "env/pyvenv.cfg", "env/lib/a.py"]
    foreign.write_files(order.project, dict.fromkeys(wanted + others, b""))
    (order.project / "ai/loop").symlink_to(order.project)
    order = replace(order, extra_files="res://ai/*.json", excluded_files="*.md, Drafts/*")
    assert names_in(build_bundle(order).folder / "game") == {*wanted, ".gdignore"}


def test_imports_that_the_game_will_lack_are_warned_of(order):
    source = b"""
import json, numpy.linalg, pings_py, tkinter
from ai import scout
from . import sibling
if typing.TYPE_CHECKING:
    import pandas
try:
    import numba
except ImportError:
    pass
def think():
    from scipy import spatial
"""
    foreign.write_files(order.project, {"guard.py": source, "ai/scout.py": b""})
    assert build_bundle(order).warnings == [
        f"res://guard.py imports {name}, which the exported game doesn't have."
        for name in ("scipy", "tkinter")
    ]


def test_a_failed_export_keeps_the_last_one_and_a_good_one_replaces_it(order):
    foreign.write_files(order.project, {"old.py": b""})
    build_bundle(order)
    (order.project / "old.py").rename(order.project / "new.py")
    (order.project / "new.py").write_text("\nreturn 1")
    assert "res://new.py doesn't compile: 'return' outside function (new.py, line 2)" in refusal(
        order
    )
    (order.project / "new.py").write_text("")
    assert names_in(build_bundle(order).folder / "game") == {"new.py", ".gdignore"}
    assert len(list(order.destination.iterdir())) == 1


def test_a_users_folder_of_the_bundles_name_is_left_alone(order):
    foreign.write_files(order.destination, {"pings_windows_x86_64/README.txt": b"mine"})
    assert "is in the way" in refusal(order)


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("cc"), reason="needs cc on Linux")
def test_a_program_finds_its_libraries_after_their_home_has_gone(tmp_path):
    home = tmp_path / "home"
    sources = {
        "blas.c": b"static int calls; int count(void) { return ++calls; }",
        "versions": b"BLAS_1 { global: count; };",
        "solver.c": b"int count(void); int solve(void) { return count(); }",
        "main.c": b"int count(void), solve(void); int main(void) { solve(); return count(); }",
    }
    foreign.write_files(home, sources)
    (home / "libalias.so").symlink_to("libblas.so")
    for arguments in (
        "-shared -fPIC blas.c -o libblas.so -Wl,--version-script=versions",
        "-shared -fPIC solver.c -o libsolver.so -L. -lalias",
        "main.c -o main -L. -lsolver -lblas",
    ):
        subprocess.run(["cc", "-g", *arguments.split(), f"-Wl,-rpath,{home}"], cwd=home, check=True)

    linker = Linker(running_runtime(), this_machine(), Path("lib"))
    linker.add({Path("bin/main"): home / "main"})
    linker.write(tmp_path / "out")
    shutil.rmtree(home)
    assert names_in(tmp_path / "out") == {"bin/main", "lib/libblas.so", "lib/libsolver.so"}
    # Both of the library's names lead to the one copy, which so counts to two.
    assert subprocess.run([tmp_path / "out/bin/main"], env={}, check=False).returncode == 2
