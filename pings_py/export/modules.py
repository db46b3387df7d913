"""Which modules of the standard library, numpy and the engine a game carries, and in what form."""

import importlib.util
import marshal
import os
import shutil
import warnings
import zipfile
from collections.abc import Collection, Iterator
from pathlib import Path

from pings_py.compiled.names import is_binary
from pings_py.export.binaries import is_library
from pings_py.export.runtime import Runtime

_SCREENS = {"tkinter", "_tkinter", "turtle", "turtledemo", "idlelib"}
_TERMINALS = {"curses", "_curses", "_curses_panel", "readline", "_pyrepl"}
_DEVELOPMENT = {"distutils", "ensurepip", "lib2to3", "venv", "pydoc_data", "test", "antigravity"}
_RARE_LIBRARIES = {"_dbm", "_gdbm", "nis", "crypt", "_crypt"}  # some are under the GPL
_THIS_MACHINES = {"site-packages", "dist-packages", "lib-dynload", "sitecustomize"}
LEFT_OUT = _SCREENS | _TERMINALS | _DEVELOPMENT | _RARE_LIBRARIES | _THIS_MACHINES
_TEST_AIDS = ("_test", "xx", "_xxtest", "_ctypes_test", "config-", "__phello")
_NOT_IN_NUMPY = frozenset(("tests", "f2py", "distutils", "_pyinstaller", "_examples", "include"))
_NUMPYS_TEST_AIDS = ("_simd", "_umath_tests", "_rational_tests", "_flag_tests", "conftest")
_NOT_IN_THE_ENGINE = frozenset(("cli", "export", "godot_project", "__main__.py"))
_CHECKED_HASH = 0b11


def is_wanted(name: str) -> bool:
    """Whether a file or folder at the top of the standard library goes into a game."""
    return name.partition(".")[0] not in LEFT_OUT and not name.startswith(_TEST_AIDS)


def copy_standard_library(runtime: Runtime, archive: Path, folder: Path) -> None:
    """Fill the archive with bytecode. For another version, the folder gets the source."""
    source = runtime.standard_library
    if source.is_file():
        shutil.copyfile(source, archive)
        return
    tops = [top for top in sorted(source.iterdir()) if is_wanted(top.name)]
    found = [file for top in tops for file in (_walk(top, {"test"}) if top.is_dir() else [top])]
    files = [file.relative_to(source) for file in found if file.suffix == ".py"]
    if not runtime.takes_our_bytecode:
        for file in files:
            write(folder / file, (source / file).read_bytes())
        return
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as zipped:
        for file in files:
            name = file.as_posix()
            code = bytecode((source / file).read_bytes(), name)
            # A fixed date, so that the same export gives the same bytes and a patch stays small.
            zipped.writestr(zipfile.ZipInfo(name + "c"), code, zipfile.ZIP_DEFLATED)


def copy_numpy(site: Path, folder: Path, *, with_bytecode: bool) -> list[Path]:
    """Copy its Python half. Return its binaries, relative to `site`, for the linker."""
    binaries = []
    for file in [*_walk(site / "numpy", _NOT_IN_NUMPY), *_walk(site / "numpy.libs", ())]:
        name = file.relative_to(site)
        if file.name.partition(".")[0].endswith(_NUMPYS_TEST_AIDS):
            continue
        if is_library(file):
            binaries.append(name)
        elif file.suffix == ".py" and with_bytecode:
            write(folder / name.with_suffix(".pyc"), bytecode(file.read_bytes(), name.as_posix()))
        elif file.suffix == ".py" or name.parts[0] == "numpy.libs":
            write(folder / name, file.read_bytes())
    return binaries


def copy_engine(folder: Path, *, with_bytecode: bool) -> None:
    package = Path(__file__).resolve().parents[1]
    for file in _walk(package, ()):
        name = file.relative_to(package.parent)
        if name.parts[1] not in _NOT_IN_THE_ENGINE and not is_binary(name):
            copy_with_source(file, folder, name, with_bytecode=with_bytecode)


def copy_with_source(file: Path, folder: Path, name: Path, *, with_bytecode: bool) -> None:
    """For code that shows in tracebacks. With its bytecode, since a game's folder is read-only."""
    content = file.read_bytes()
    write(folder / name, content)
    if with_bytecode and name.suffix == ".py":
        cache = Path(importlib.util.cache_from_source(name.name, optimization="")).name
        write(folder / name.parent / "__pycache__" / cache, bytecode(content, name.as_posix()))


def bytecode(source: bytes, name: str) -> bytes:
    """A .pyc file that holds no path or time of this machine."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        code = compile(source, name, "exec", dont_inherit=True, optimize=0)
    header = importlib.util.MAGIC_NUMBER + _CHECKED_HASH.to_bytes(4, "little")
    return header + importlib.util.source_hash(source) + marshal.dumps(code)


def write(file: Path, content: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)


def _walk(top: Path, left_out: Collection[str]) -> Iterator[Path]:
    for folder, folders, files in os.walk(top):
        folders[:] = sorted(set(folders) - {"__pycache__", *left_out})
        yield from (Path(folder, name) for name in sorted(files))
