"""What goes into a bundle, and what is refused. None of this needs Godot."""

import json
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from pings_py.export import macho
from pings_py.export.binaries import read_binary
from pings_py.export.bundle import build_bundle
from pings_py.export.layout import binaries_in
from pings_py.export.linker import Linker
from pings_py.export.order import Signing
from pings_py.export.runtime import running_runtime
from pings_py.export.target import ExportError, target_of, this_machine
from tests.export import foreign
from tests.export.foreign import MAC_WHEEL
from tests.export.orders import NO_BYTECODE, compiled_modules, names_in, refusal, windows_order


@pytest.fixture
def order(tmp_path, monkeypatch):
    return windows_order(tmp_path, monkeypatch)


@pytest.fixture
def mac(order, tmp_path):
    library = order.project / "addons/pings/native/bin/libpings.macos.dylib"
    library.write_bytes(foreign.universal())
    return replace(
        order,
        target=target_of("macOS", ["universal"]),
        runtime_folder=foreign.mac_framework(tmp_path / "mac"),
        numpy_wheel=foreign.numpy_wheel(tmp_path, MAC_WHEEL, foreign.universal()),
    )


def test_a_windows_game_gets_the_named_python_trimmed_and_the_dlls_that_it_needs(order):
    result = build_bundle(order)
    assert result.warnings == [NO_BYTECODE]
    names = names_in(result.folder)
    packages = "lib/python3.99/site-packages"
    assert f"{packages}/pings_py/core/engine.py" in names
    assert f"{packages}/pings_py/cli/main.py" not in names
    assert not [name for name in names if "/pings_py/pages/" in name]
    assert {name for name in names if "pings_py" not in name} == {
        *(".gdignore", "README.txt", "bundle.json", "game/.gdignore"),
        *("python.exe", "python._pth", "python399.dll", "python3.dll", "VCRUNTIME140.dll"),
        *("_ctypes.pyd", "libffi-8.dll", "lib/python3.99/os.py"),
        *("lib/standard.zip", "no-bytecode.txt"),
        *(f"{packages}/numpy/__init__.py", f"{packages}/numpy/_core/_multiarray_umath.pyd"),
        f"{packages}/numpy/f2py.py",
        *("native/pings.gdextension", "native/bin/libpings.windows.x86_64.dll"),
        *("licences/Pings.txt", "licences/Python.txt", "licences/numpy.txt"),
    }


def test_a_game_gets_its_own_platforms_compiled_modules_or_a_warning(order, tmp_path):
    binaries = build_bundle(order).folder.glob("**/pings_py/compiled/*/pings_py.*")
    names = {f"{file.parent.name}/{file.name}" for file in binaries}
    assert names == compiled_modules("windows-x86_64")
    (order.runtime_folder / "python3.dll").unlink()
    assert "needs python3.dll" in build_bundle(order).warnings[0]
    shutil.rmtree(tmp_path / "compiled/windows-x86_64")
    warning, _ = build_bundle(order).warnings
    assert warning == (
        "The game will run the engine uncompiled, and so slowly, because there are no compiled "
        "modules for windows-x86_64. Fix: install the addon from its zip."
    )


def test_a_universal_mac_game_is_warned_of_a_python_for_half_of_the_macs(mac, tmp_path):
    result = build_bundle(replace(mac, runtime_folder=foreign.mac_python(tmp_path / "half")))
    assert result.warnings[1:] == ["The game will work only on macOS arm64, as its Python does."]
    library = result.folder / "native/bin/libpings.macos.dylib"
    assert str(read_binary(library).target) == "macOS arm64"


def test_a_framework_is_moved_into_the_game_and_signed(mac):
    result = build_bundle(mac)
    assert result.warnings == [NO_BYTECODE]
    assert "for macOS 11.0 or newer" in result.summary
    links = {}
    for file in binaries_in(result.folder, macho.MAGICS):
        assert len(foreign.mac_signatures(file.read_bytes())) == (
            1 if "compiled" in file.parts else 2
        )
        links[file.name.partition(".cpython")[0]] = read_binary(file).needed[1:]
    assert {name: needed for name, needed in links.items() if needed} == {
        "python3.bin": ["@loader_path/../lib/libpython3.99.dylib"],
        "_ssl": ["@loader_path/../../libssl.3.dylib"],
        "libssl.3.dylib": ["@loader_path/libcrypto.3.dylib"],
    }
    assert {"libpython3.99.dylib", "libcrypto.3.dylib"} <= set(links)
    manifest = json.loads((result.folder / "bin/bundle.json").read_text())
    assert manifest == {"libpython": "../lib/libpython3.99.dylib"}
    assert (result.folder / "bin/python3.bin._pth").is_file()


def test_a_wheel_for_new_macs_alone_is_warned_of_and_never_advised(mac, tmp_path):
    assert "--platform macosx_11_0_arm64 " in refusal(replace(mac, numpy_wheel=None))
    foreign.numpy_wheel(tmp_path, MAC_WHEEL, foreign.universal(macos=14))
    _, warning = build_bundle(mac).warnings
    assert warning.startswith("The game needs macOS 14.0, as _multiarray_umath.so does. For older")


def test_what_cant_be_signed_fails_the_export(mac, tmp_path):
    foreign.write_files(mac.project, {"ai/orders": b""})
    with_a_bare_name = replace(mac, extra_files="ai/*", signing=Signing(is_on=True))
    assert "would try to sign res://ai/orders" in refusal(with_a_bare_name)
    foreign.numpy_wheel(tmp_path, MAC_WHEEL, foreign.universal(room=0))
    assert "_multiarray_umath.so can't be signed" in refusal(mac)


@pytest.mark.skipif(sys.platform == "win32", reason="stands in for codesign with a shell script")
def test_xcode_signs_with_the_presets_identity_what_godot_leaves_out(mac, tmp_path, monkeypatch):
    signing = Signing(True, True, "Developer ID: Zoë", ("--keychain", "k"), is_sandboxed=True)
    mac = replace(mac, signing=signing)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "install Xcode's command line tools" in refusal(mac)

    codesign, log = tmp_path / "codesign", tmp_path / "log"
    codesign.write_text("#!/bin/sh\necho 'no identity found' >&2; exit 1")
    codesign.chmod(0o755)
    assert refusal(mac).endswith("couldn't sign the game's Python: no identity found")

    codesign.write_text(f'#!/bin/sh\necho "$@" >> "{log}"')
    folder = build_bundle(mac).folder
    of_modules, of_the_interpreter = log.read_text().splitlines()
    options = "--timestamp --options runtime --keychain k -f -s Developer ID: Zoë "
    assert of_modules.startswith(options)
    assert sum(word.endswith(".so") for word in of_modules.split()) == len(
        list(folder.rglob("*.so"))
    )
    assert re.fullmatch(f"{options}--entitlements .*/python3.bin", of_the_interpreter)


@pytest.mark.parametrize(
    ("system", "features", "cause"),
    [
        ("Switch", ["arm64"], "but not on Switch"),
        ("Android", ["arm64"], "but not on Android"),
        ("Linux", ["x86_32"], "x86_64 or arm64"),
        ("Linux", ["x86_64", "double"], "double-precision"),
    ],
)
def test_platforms_that_cant_work_are_refused(system, features, cause):
    with pytest.raises(ExportError, match=cause):
        target_of(system, features)


def test_a_missing_or_wrong_runtime_is_named(order, tmp_path):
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
    warning, _ = build_bundle(order).warnings
    assert "will use the process transport, because the addon has no native library" in warning
    assert build_bundle(replace(order, transport="process")).warnings == [NO_BYTECODE]
    assert "transport is embedded, but" in refusal(replace(order, transport="embedded"))


def test_the_games_own_python_files_keep_their_paths_and_nothing_else_comes(order):
    wanted = ["guard.py", "ai/ünits/scout.py", "addons/other/part.py", "ai/orders.json"]
    others = ["notes.json", "drafts/old.py", ".hidden/a.py", "addons/pings/native/build.py"]
    others += ["tools/.gdignore", "tools/a.py", "env/pyvenv.cfg", "env/lib/a.py"]
    foreign.write_files(order.project, dict.fromkeys(wanted + others, b""))
    (order.project / "ai/loop").symlink_to(order.project)
    order = replace(order, extra_files="res://ai/*.json", excluded_files="*.md, Drafts/*")
    assert names_in(build_bundle(order).folder / "game") == {*wanted, ".gdignore"}


def test_an_import_that_the_game_would_lack_fails_the_export(order):
    foreign.write_files(order.project, {"guard.py": b"import json, numpy.linalg, scipy, tkinter"})
    assert refusal(order).startswith("res://guard.py imports scipy, tkinter, which the exported")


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
