"""The library declares Godot's and Python's types itself. The real headers are the judges here."""

import configparser
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sysconfig
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.harness.game import ROOT

NATIVE = ROOT / "addons/pings/native"
builder = SimpleNamespace(**runpy.run_path(str(NATIVE / "build.py")))


@pytest.fixture
def compiler():
    command = shlex.split(os.environ.get("CC") or "cc")
    if not shutil.which(command[0]):
        pytest.skip("needs a C compiler")
    return command


def assert_in_c(compiler, headers, claims):
    source = "".join(f'#include "{header}"\n' for header in headers)
    source += "".join(f'_Static_assert({claim}, "");\n' for claim in claims)
    command = [*compiler, "-std=c11", "-fsyntax-only", "-x", "c", "-"]
    command += [f"-I{header.parent}" for header in headers]
    result = subprocess.run(command, input=source, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr


def same_fields(header, ours, theirs, unlike=()):
    """Claims that each field of our struct has the place and size of its namesake in theirs."""
    body = re.search(rf"struct {{([^}}]*)}} {ours};", header.read_text())[1]
    fields = re.findall(r"(\w+)(?:\)\([^;]*\)|\[\d+\])?;", body)
    for field in (field for field in fields if field not in unlike):
        yield f"offsetof({ours}, {field}) == offsetof({theirs}, {field})"
        yield f"sizeof((({ours} *)0)->{field}) == sizeof((({theirs} *)0)->{field})"


def test_godots_structs_and_constants_match_its_header(compiler, godot, tmp_path):
    command = [godot, "--headless", "--dump-gdextension-interface"]
    subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=60, check=True)
    header = NATIVE / "godot_abi.h"
    structs = re.findall(r"^} Gd(\w+);", header.read_text(), re.MULTILINE)
    constants = re.findall(r"GD_(\w+) =", header.read_text())
    assert "ClassMethodInfo" in structs
    assert "TYPE_INT" in constants
    claims = [f"(int)GD_{c} == GDEXTENSION_{c.replace('TYPE', 'VARIANT_TYPE')}" for c in constants]
    for name in structs:
        claims.append(f"sizeof(Gd{name}) == sizeof(GDExtension{name})")
        claims += same_fields(
            header, f"Gd{name}", f"GDExtension{name}", ["instance_callbacks", "callbacks"]
        )
    assert_in_c(compiler, [header, tmp_path / "gdextension_interface.h"], claims)


def test_pythons_structs_and_constants_match_its_header(compiler):
    python_h = Path(sysconfig.get_path("include"), "Python.h")
    if not python_h.exists():
        pytest.skip("needs Python's headers")
    header = NATIVE / "python_abi.h"
    claims = [
        "CPY_FILE_INPUT == Py_file_input && CPY_METH_VARARGS == METH_VARARGS",
        "sizeof(CpyStatus) == sizeof(PyStatus) && sizeof(CpyMethodDef) == sizeof(PyMethodDef)",
        "sizeof(CpyConfig) >= sizeof(PyConfig) && sizeof(CpyPreConfig) >= sizeof(PyPreConfig)",
        "offsetof(CpyPreConfig, utf8_mode) == offsetof(PyPreConfig, utf8_mode)",
        *same_fields(header, "CpyStatus", "PyStatus"),
        *same_fields(header, "CpyMethodDef", "PyMethodDef"),
    ]
    assert_in_c(compiler, [python_h, header], claims)


def test_the_build_makes_the_file_that_the_extension_names(compiler, tmp_path):
    library = builder.build(tmp_path, strict=True)
    extension = configparser.ConfigParser()
    extension.read(NATIVE / "pings.gdextension")
    assert list(tmp_path.iterdir()) == [library]
    assert extension["libraries"][builder.host_target()] == f'"bin/{library.name}"'
    for target, path in extension["libraries"].items():
        assert path == f'"bin/{builder.library_name(target)}"'


def test_a_warning_stops_only_a_strict_build_and_spoils_nothing(compiler, tmp_path, monkeypatch):
    monkeypatch.setenv("CC", shlex.join([*compiler, "-DNATIVE_REVISION=99"]))  # defined twice
    library = builder.build(tmp_path)
    built = library.read_bytes()
    with pytest.raises(builder.BuildError, match="redefined"):
        builder.build(tmp_path, strict=True)
    assert library.read_bytes() == built


@pytest.mark.parametrize(("cc", "error"), [("", "no C compiler found"), ("gone -O1", "'gone'")])
def test_a_missing_compiler_is_a_clear_error(tmp_path, monkeypatch, cc, error):
    monkeypatch.setenv("CC", cc)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(builder.BuildError, match=error):
        builder.build(tmp_path)


def test_calling_the_library_wrongly_is_an_error_and_no_crash(bare, native):
    run = bare.play(
        """
        tell(load("res://addons/pings/bridge/native_library.gd").ensure_loaded())
        tell(ClassDB.class_call_static("PingNative", "exchange", 0, PackedByteArray()))
        for arguments in [[0], [0, "text"]]:
            ClassDB.callv("class_call_static", ["PingNative", "exchange"] + arguments)
        """,
        expect=["class_call_static"],
    )
    assert run.told == ["", "Python has not been started"]
