"""Which modules of the standard library, numpy and the engine a game carries, and in what form."""

import os
import shutil
import zipfile
from collections.abc import Collection, Iterator
from pathlib import Path

from pings_py.compiled.names import is_binary
from pings_py.export.binaries import is_library
from pings_py.export.bytecode import AS_WRITTEN, BARE, Compiler

_SCREENS = {"tkinter", "_tkinter", "turtle", "turtledemo", "idlelib"}
_TERMINALS = {"curses", "_curses", "_curses_panel", "readline"}
_DEVELOPMENT = {"distutils", "ensurepip", "lib2to3", "venv", "pydoc_data", "test", "antigravity"}
_RARE_LIBRARIES = {"_dbm", "_gdbm", "nis", "crypt", "_crypt"}  # some are under the GPL
_THIS_MACHINES = {"site-packages", "dist-packages", "lib-dynload", "sitecustomize"}
LEFT_OUT = _SCREENS | _TERMINALS | _DEVELOPMENT | _RARE_LIBRARIES | _THIS_MACHINES
_TEST_AIDS = ("_test", "xx", "_xxtest", "_ctypes_test", "config-", "__phello")
_NOT_IN_NUMPY = frozenset(("tests", "f2py", "distutils", "_pyinstaller", "_examples", "include"))
_NUMPYS_TEST_AIDS = ("_simd", "_umath_tests", "_rational_tests", "_flag_tests", "conftest")
_NO_F2PY = b'"""Left out of a game. This is here for `from numpy import *` to find."""\n'
_NOT_IN_THE_ENGINE = frozenset(("cli", "export", "godot_project", "lab", "pages", "__main__.py"))


def is_wanted(name: str) -> bool:
    """Whether a file or folder at the top of the standard library goes into a game."""
    return name.partition(".")[0] not in LEFT_OUT and not name.startswith(_TEST_AIDS)


def is_left_out_of_a_package(package: str, module: str) -> bool:
    return module in {"numpy": _NOT_IN_NUMPY, "pings_py": _NOT_IN_THE_ENGINE}.get(package, ())


def copy_standard_library(
    source: Path, archive: Path, folder: Path, compiler: Compiler | None
) -> None:
    """Fill the archive with bytecode. With no compiler, the folder gets the source."""
    if source.is_file():
        shutil.copyfile(source, archive)
        return
    tops = [top for top in sorted(source.iterdir()) if is_wanted(top.name)]
    found = [file for top in tops for file in (_walk(top, {"test"}) if top.is_dir() else [top])]
    files = [file.relative_to(source) for file in found if file.suffix == ".py"]
    archive.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(archive, "w") as zipped:
        for file in files:
            name, content = file.as_posix(), (source / file).read_bytes()
            if compiler:
                name, content = name + "c", compiler.run(content, name, BARE)
            # Python imports those before it can be told not to write bytecode into the game.
            if compiler or file.parts[0] == "encodings":
                # With a fixed date the same export gives the same bytes, and a patch stays small.
                zipped.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 9)
            else:
                write(folder / file, content)


def copy_numpy(site: Path, folder: Path, compiler: Compiler | None) -> list[Path]:
    """Copy its Python half. Return its binaries, relative to `site`, for the linker."""
    binaries = []
    for file in [*_walk(site / "numpy", _NOT_IN_NUMPY), *_walk(site / "numpy.libs", ())]:
        name = file.relative_to(site)
        if file.name.partition(".")[0].endswith(_NUMPYS_TEST_AIDS):
            continue
        if is_library(file):
            binaries.append(name)
        elif file.suffix == ".py":
            _write_module(folder, name, file.read_bytes(), compiler)
        elif name.parts[0] == "numpy.libs":
            write(folder / name, file.read_bytes())
    _write_module(folder, Path("numpy/f2py.py"), _NO_F2PY, compiler)
    return binaries


def _write_module(folder: Path, name: Path, source: bytes, compiler: Compiler | None) -> None:
    if compiler:
        write(folder / name.with_suffix(".pyc"), compiler.run(source, name.as_posix(), BARE))
    else:
        write(folder / name, source)


def copy_engine(folder: Path, compiler: Compiler | None) -> None:
    package = Path(__file__).resolve().parents[1]
    for file in _walk(package, ()):
        name = file.relative_to(package.parent)
        is_built = is_binary(name) or name.suffix == ".pyc"
        if name.parts[1] not in _NOT_IN_THE_ENGINE and not is_built:
            copy_with_source(file, folder, name, compiler)


def copy_with_source(file: Path, folder: Path, name: Path, compiler: Compiler | None) -> None:
    """For code that shows in tracebacks. With its bytecode, since a game's folder is read-only."""
    content = file.read_bytes()
    write(folder / name, content)
    if compiler and name.suffix == ".py":
        cache = f"__pycache__/{name.stem}.{compiler.tag}.pyc"
        write(folder / name.parent / cache, compiler.run(content, name.as_posix(), AS_WRITTEN))


def write(file: Path, content: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)


def _walk(top: Path, left_out: Collection[str]) -> Iterator[Path]:
    for folder, folders, files in os.walk(top):
        folders[:] = sorted(set(folders) - {"__pycache__", *left_out})
        yield from (Path(folder, name) for name in sorted(files))
