"""Runs in Pyodide, and fills a folder with the bytecode that spares a game most of its start.

Usage: python -m tools.web.precompile FOLDER
"""

import importlib
import importlib.util
import json
import sys
import warnings
import zipfile
from pathlib import Path

import numpy as np

from pings_py.compiled.names import PACKAGE, hot_modules
from pings_py.export import modules
from pings_py.export.bytecode import AS_WRITTEN, BARE, OUR_COMPILER
from pings_py.export.web_archive import site_packages

# They need processes, sockets or a terminal.
_USELESS = {"multiprocessing", "xmlrpc", "wsgiref", "pdb", "doctest", "mailbox", "imaplib"}
# The one prints, and the other is only a stand-in.
_UNLISTED = {"this", "ssl"}


def lean_bytecode(source: bytes, name: str) -> bytes:
    """With no docstrings, to keep the pack small. Pyodide reads its own."""
    return OUR_COMPILER.run(source, name, AS_WRITTEN if "pyodide" in name else BARE)


def is_wanted(name: str) -> bool:
    return modules.is_wanted(name) and name.removesuffix(".py") not in _USELESS


def write_standard_library(file: Path) -> None:
    source = next(path for path in sys.path if path.endswith(".zip"))
    file.parent.mkdir(parents=True)
    with zipfile.ZipFile(source) as whole, zipfile.ZipFile(file, "w") as lean:
        for name in sorted(whole.namelist()):
            if name.endswith(".py") and is_wanted(name.partition("/")[0]):
                lean.writestr(zipfile.ZipInfo(name + "c"), lean_bytecode(whole.read(name), name))


def write_numpy(packages: Path) -> None:
    site = Path(np.__file__).parents[1]
    for binary in modules.copy_numpy(site, packages, None):
        modules.write(packages / binary, (site / binary).read_bytes())
    for file in list(packages.glob("numpy/**/*.py")):
        name = file.relative_to(packages).as_posix()
        file.with_suffix(".pyc").write_bytes(lean_bytecode(file.read_bytes(), name))
        file.unlink()


def write_engine(packages: Path) -> None:
    """Only its bytecode. An export adds the source, against which Python checks that."""
    modules.copy_engine(packages, OUR_COMPILER)
    for source in hot_modules().values():
        copy = packages / source.relative_to(PACKAGE.parent)
        Path(importlib.util.cache_from_source(copy)).unlink()
    for file in list((packages / PACKAGE.name).rglob("*")):
        if file.is_file() and file.suffix != ".pyc":
            file.unlink()


def importable(name: str) -> bool:
    try:
        importlib.import_module(name)
    except ImportError:
        return False
    return True


def main(folder: Path) -> None:
    warnings.simplefilter("ignore")
    packages = folder / site_packages("{}.{}".format(*sys.version_info))
    write_standard_library(folder / "pyodide/python_stdlib.zip")
    write_numpy(packages)
    write_engine(packages)
    names = {*filter(is_wanted, sys.stdlib_module_names), "js", "pyodide"} - _UNLISTED
    print(json.dumps(sorted(filter(importable, names))))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
