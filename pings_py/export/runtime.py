"""Where the parts of a Python lie: the one that runs this, or one in a folder that a user names."""

import re
import sys
import sysconfig
from dataclasses import dataclass
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

from pings_py.bridge.probe import BUNDLE_MANIFEST, find_libpython
from pings_py.export.target import ExportError, Target

MINIMUM = (3, 11)


@dataclass(frozen=True)
class Runtime:
    prefix: Path
    version: str  # such as "3.12", or "3.14t" without the GIL
    executable: Path
    libpython: Path | None
    standard_library: Path  # a folder, or the zip of Windows' embeddable package
    extensions: list[Path]

    @property
    def libpython_name(self) -> str:
        """Its name in a bundle. A framework's is just "Python"."""
        if self.libpython and self.libpython.suffix:
            return self.libpython.name
        return f"libpython{self.version}.dylib"


def is_running_from_a_pack() -> bool:
    """Such a Python is trimmed and has no source, so no bundle is made out of it."""
    return Path(sys.executable).with_name(BUNDLE_MANIFEST).is_file()


def running_runtime() -> Runtime:
    """The Python below this one's venv, since a venv can't be moved."""
    prefix = Path(sys.base_prefix)
    if sys.platform == "win32":
        return _windows_runtime(prefix)
    library = Path(sysconfig.get_path("stdlib"))
    folders = [Path(folder) for folder in sys.path if Path(folder).name == "lib-dynload"]
    extensions = [
        file
        for folder in folders
        for file in sorted(folder.iterdir())
        if file.name[file.name.find(".") :] in EXTENSION_SUFFIXES
    ]
    version = library.name.removeprefix("python")
    executable = Path(getattr(sys, "_base_executable", sys.executable)).resolve()
    executable = _real_interpreter(prefix, executable)
    return Runtime(prefix, version, executable, find_libpython(), library, extensions)


def runtime_in(folder: Path, target: Target) -> Runtime:
    if not folder.is_dir():
        raise ExportError(f"the runtime folder {folder} doesn't exist")
    runtime = _windows_runtime(folder) if target.system == "windows" else _unix_runtime(folder)
    if _numbers(runtime.version) < MINIMUM:
        raise ExportError(f"{folder} holds Python {runtime.version}, and Pings needs 3.11 or newer")
    return runtime


def _windows_runtime(folder: Path) -> Runtime:
    libraries = sorted(folder.glob("python3[0-9]*.dll"), key=lambda file: len(file.name))
    if not libraries or not (folder / "python.exe").is_file():
        raise ExportError(f"{folder} is no Python for Windows: it lacks python.exe or python3X.dll")
    libpython = libraries[0]
    zipped = libpython.with_suffix(".zip")
    library = zipped if zipped.is_file() else folder / "Lib"
    if not zipped.is_file() and not (library / "os.py").is_file():
        raise ExportError(f"{folder} has no standard library: neither Lib nor {zipped.name}")
    extensions = sorted([*folder.glob("*.pyd"), *folder.glob("DLLs/*.pyd")])
    # Debug and free-threaded builds may be installed among the ordinary one's files.
    extensions = [file for file in extensions if not re.search(r"_d\.|\dt-", file.name)]
    version = "3." + libpython.stem.removeprefix("python3")
    return Runtime(folder, version, folder / "python.exe", libpython, library, extensions)


def _unix_runtime(folder: Path) -> Runtime:
    if versions := [*folder.glob("Versions/3.*"), *folder.glob("Python.framework/Versions/3.*")]:
        folder = max(versions, key=lambda path: _numbers(path.name))
    libraries = [file.parent.resolve() for file in folder.glob("lib*/python3.[0-9]*/os.py")]
    for library in sorted(libraries, key=lambda path: _numbers(path.name), reverse=True):
        if (executable := folder / "bin" / library.name).is_file():
            patterns = [f"lib*/lib{library.name}.{end}" for end in ("so.1.0", "so", "dylib")]
            patterns = ["Python", *patterns, f"lib/*-linux-gnu/lib{library.name}.so.1.0"]
            found = (file for name in patterns for file in folder.glob(name) if file.is_file())
            libpython = next(found, None)
            executable = _real_interpreter(folder, executable)
            extensions = sorted(library.glob("lib-dynload/*.so"))
            version = library.name.removeprefix("python")
            return Runtime(folder, version, executable, libpython, library, extensions)
    raise ExportError(f"{folder} is no whole Python: it lacks bin/python3.X or lib/python3.X/os.py")


def _real_interpreter(prefix: Path, executable: Path) -> Path:
    """The one in a Mac framework's bin/ only starts this one."""
    inner = prefix / "Resources/Python.app/Contents/MacOS/Python"
    return inner if inner.is_file() else executable


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version)))
