"""This machine's pack, unpacked and run with nothing of the machine's Python."""

import posixpath
import re
import shutil
import subprocess
import zipfile
from collections import defaultdict
from pathlib import Path

import pytest

from pings_py.export.pack import FOLDER, Pack
from tests.cli.support import snapshot
from tests.harness.game import ROOT
from tests.packs.built import built_pack
from tools.packs import extras

ENGINE = """
import importlib, pkgutil, sys, pings_py
for module in pkgutil.walk_packages(pings_py.__path__, "pings_py."):
    if not module.name.startswith(("pings_py.testing", "pings_py.trace")):
        importlib.import_module(module.name)
pings_py.World().step(0.1)
assert sys.modules["pings_py.protocol.columns"].__file__.endswith(".so")
"""
QUIETLY = "import warnings; warnings.simplefilter('ignore')"
ALL_MODULES = f"""{QUIETLY}
import contextlib, pkgutil
for module in pkgutil.walk_packages():
    if module.name != "this" and not module.name.endswith("__main__"):
        with contextlib.suppress(ImportError):
            __import__(module.name)
            print(module.name)
"""
WORK = {
    "numpy.linalg": "import numpy as np; np.linalg.inv(np.eye(2)); np.polynomial.Polynomial([1])",
    "numpy.random": "import numpy as np; np.random.default_rng().normal()",
    "numpy.fft": "import numpy as np; np.fft.rfft([1, 1])",
    "ssl": "import ssl; assert ssl.get_default_verify_paths().openssl_capath.lstrip('/') == "
    "'etc/ssl/certs'",
    "sqlite3": "import sqlite3; sqlite3.connect(':memory:').execute('select 1')",
    "xml": "import xml.etree.ElementTree as tree; tree.fromstring('<a/>')",
    "compression": "import bz2, lzma; bz2.compress(lzma.compress(b''))",
    "decimal": "import _decimal",
    "editor": "import pings_py.export.request",
}
# What glibc and every desktop have.
SYSTEMS = re.compile(r"ld-linux.*|lib(c|m|dl|pthread|rt|util|gcc_s|stdc\+\+)\.so.*")


@pytest.fixture(scope="module")
def pack(request):
    return Pack(built_pack(request.config))


@pytest.fixture(scope="module")
def base(pack, tmp_path_factory):
    folder = tmp_path_factory.mktemp("base") / "Zoë's game"
    pack.unpack(folder)
    return folder


def run(folder, code):
    command = [folder / "bin/python3", "-X", "utf8", "-c", code]
    return subprocess.run(command, env={}, capture_output=True, text=True, check=False)


def output(folder, code):
    result = run(folder, code)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def test_the_base_runs_the_compiled_engine_and_writes_nothing(base):
    before = snapshot(base)
    output(base, ENGINE)
    assert snapshot(base) == before


def test_the_engine_names_nothing_that_needs_an_extra(pack):
    core = [
        file for file in ROOT.glob("pings_py/**/*.py") if not {"export", "lab"} & set(file.parts)
    ]
    names = {name for file in core for name in re.findall(r"\bnp(\.[\w.]+)", file.read_text())}
    assert [name for name in names if pack.extras_for([f"numpy{name}"])] == []


def test_the_small_blas_multiplies_as_numpy_does(base):
    output(base, Path(__file__).with_name("products.py").read_text())


def test_lapack_says_how_to_get_it_in_an_error_that_importing_numpy_on_macos_passes_over(base):
    error = run(base, "import numpy; numpy.polyfit([0, 1, 2, 3], [0, 1, 4, 9], 2, cov=True)").stderr
    assert "\nValueError: this game was exported without" in error
    assert "write `import numpy.linalg`" in error


def test_all_of_numpy_can_be_imported_and_a_missing_part_says_how_to_get_it(base):
    error = run(base, "from numpy import *; print(arange(2)); random.rand()")
    assert error.stdout == "[0 1]\n"
    assert "exported without it; write `import numpy.random`" in error.stderr


def test_time_zones_are_looked_for_where_the_system_has_them(base):
    assert output(base, "import zoneinfo; print(zoneinfo.TZPATH[0])") == "/usr/share/zoneinfo\n"


def test_each_module_that_the_editor_can_import_gets_the_extras_it_needs(pack, tmp_path):
    pack.unpack(tmp_path / "editor", [*extras.EXTRAS])
    groups = defaultdict(list)
    for name in output(tmp_path / "editor", ALL_MODULES).split():
        groups[tuple(pack.extras_for([name]))].append(name)
    for needed, names in groups.items():
        pack.unpack(tmp_path / "game", needed)
        output(tmp_path / "game", f"{QUIETLY}\nfor name in {names}: __import__(name)")
        shutil.rmtree(tmp_path / "game")


def test_what_is_exempt_works_in_the_base(base):
    calls = {"LinAlgError": "", "multi_dot": "[a, a, a]", "outer": "a[0], a[1]"}
    calls |= dict.fromkeys(("cross", "matmul", "tensordot", "vecdot"), "a, a")
    lines = [f"{name}({calls.get(name.rpartition('.')[2], 'a')})" for name in extras.EXEMPT]
    output(base, "\n".join(["import numpy", "a = numpy.eye(3)", *lines]))


@pytest.mark.parametrize("extra", [*extras.EXTRAS, "editor"])
def test_each_extra_is_needed_and_is_enough(pack, base, tmp_path, extra):
    assert run(base, WORK[extra]).returncode != 0
    pack.unpack(tmp_path, pack.extras if extra == "editor" else [extra])
    output(tmp_path, f"from numpy import *\n{WORK[extra]}")


def test_every_listed_module_imports_with_only_the_packs_libraries(pack, tmp_path):
    pack.unpack(tmp_path, pack.extras)
    noisy = {"this", "__hello__", "_ios_support", "_aix_support"}
    code = f"""
import sys, warnings
warnings.simplefilter("ignore")
for name in {sorted(pack.modules - noisy)}:
    __import__(name)
import numpy.fft, numpy.random
assert not {{name for name in sys.builtin_module_names if name[0] != "_"}} - {set(pack.modules)}
print(open("/proc/self/maps").read())
"""
    mapped = map(Path, re.findall(r" (/.*\.so\S*)\n", output(tmp_path, code)))
    outside = [file.name for file in mapped if not file.is_relative_to(tmp_path)]
    assert [name for name in outside if not SYSTEMS.fullmatch(name)] == []


def test_each_library_has_its_licence_beside_it(pack, base, tmp_path):
    licences = {file.name for file in (base / "licences").iterdir()}
    assert {"Pings.txt", "Python.txt", "numpy.txt", "libz.so.1.txt"} <= licences
    assert "libssl.so.3.txt" not in licences
    pack.unpack(tmp_path, ["ssl"])
    assert "Apache License" in (tmp_path / "licences/libssl.so.3.txt").read_text()


def test_the_editors_zip_holds_the_pack_outside_the_manifest(pack):
    with zipfile.ZipFile(pack.file.with_suffix(".zip")) as archive:
        assert archive.read(f"{FOLDER}/{pack.file.name}") == pack.file.read_bytes()
        assert b"*.pack" in archive.read(f"{FOLDER}/.gitignore")
        assert pack.file.name.encode() not in archive.read("addons/pings/.manifest")


def test_the_zips_readme_leads_to_a_manual_whose_links_hold(pack):
    with zipfile.ZipFile(pack.file.with_suffix(".zip")) as archive:
        names = set(archive.namelist())
        pages = {name: archive.read(name).decode() for name in names if name.endswith(".md")}
    named = re.findall(r"`(manual/.*?)`", pages["addons/pings/README.md"])
    assert named
    assert {f"addons/pings/{name}" for name in [*named, "manual/.gdignore"]} <= names
    for name, text in pages.items():
        for link in re.findall(r"\]\(([^)#]+)", text):
            assert posixpath.normpath(f"{name}/../{link}") in names, name
