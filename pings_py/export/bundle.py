"""Build the folder that an exported game runs its Python from."""

import configparser
import json
import os
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from pings_py.bridge.probe import BUNDLE_MANIFEST
from pings_py.export import game_code, modules, numpy_source
from pings_py.export.binaries import read_binary
from pings_py.export.compiled_modules import add_compiled_modules
from pings_py.export.licences import copy_licences
from pings_py.export.linker import Linker, MissingLibraryError
from pings_py.export.runtime import Runtime, running_runtime, runtime_in
from pings_py.export.target import ExportError, Target, this_machine

_MARK = "README.txt"
_README = b"Pings made this folder for the game beside it. Each export replaces it.\n"
_TRIAL = """
import numpy, pings_py.bridge.child, pings_py.bridge.embedded, pings_py.bridge.probe
numpy.linalg.inv(numpy.eye(2))
pings_py.World().step(0.1)
"""
_TRIAL_SECONDS = 120
_USUAL_SIZE = 90_000_000


@dataclass(frozen=True)
class Order:
    project: Path
    target: Target
    destination: Path  # the folder that gets the bundle
    runtime_folder: Path | None = None
    numpy_wheel: Path | None = None
    extra_files: str = ""
    excluded_files: str = ""
    transport: str = "auto"


@dataclass
class Result:
    folder: Path
    summary: str = ""
    warnings: list[str] = field(default_factory=list)


def build_bundle(order: Order, aside: Path | None = None) -> Result:
    """Replace an earlier bundle, but only with a whole new one.

    `aside` is a folder to make, which then keeps the earlier one under its name.
    """
    result = Result(order.destination / order.target.folder_name)
    if result.folder.exists() and not _is_a_bundle(result.folder):
        raise ExportError(f"{result.folder} is in the way; move it, or export to another folder")
    if not order.destination.is_dir():
        raise ExportError(f"the folder {order.destination} doesn't exist")
    runtime = _choose_runtime(order)
    with tempfile.TemporaryDirectory(prefix=".pings-", dir=order.destination) as scratch:
        draft = Path(scratch, "new")
        site = _choose_numpy(order, runtime, Path(scratch))
        _Builder(order, runtime, draft, result).build(site)
        earlier = Path(scratch, "earlier")
        earlier.mkdir()
        if result.folder.exists():
            result.folder.rename(earlier / result.folder.name)
        draft.rename(result.folder)
        if aside:
            earlier.rename(aside)
    return result


def _is_a_bundle(folder: Path) -> bool:
    return (folder / _MARK).is_file() and (folder / _MARK).read_bytes() == _README


def _choose_runtime(order: Order) -> Runtime:
    if order.runtime_folder:
        return runtime_in(order.runtime_folder, order.target)
    if not order.target.shared_with(this_machine()):
        raise ExportError(
            f"the editor's Python doesn't run on {order.target}; in the export preset, "
            "set pings/runtime_folder to one that does, and pings/numpy_wheel to its numpy"
        )
    return running_runtime()


def _choose_numpy(order: Order, runtime: Runtime, scratch: Path) -> Path:
    found = read_binary(runtime.executable).target
    if not (target := order.target.shared_with(found)):
        raise ExportError(f"{runtime.executable} is for {found}, not for {order.target}")
    if order.numpy_wheel:
        return numpy_source.unpack_wheel(order.numpy_wheel, runtime, target, scratch)
    if target.shared_with(this_machine()) and runtime.version == running_runtime().version:
        return numpy_source.installed_numpy()
    advice = numpy_source.how_to_get_a_wheel(runtime, target)
    raise ExportError(f"Python {runtime.version} for {target} needs a numpy of its own; {advice}")


class _Builder:
    def __init__(self, order: Order, runtime: Runtime, folder: Path, result: Result) -> None:
        self._order, self._runtime, self._folder, self._result = order, runtime, folder, result
        self._addon = order.project / "addons/pings"
        self._has_bytecode = runtime.takes_our_bytecode
        self._dropped: list[str] = []
        self._warn = result.warnings.append
        # Python's own layout, which macOS binaries count on. Windows wants its DLLs in one folder.
        is_windows = order.target.system == "windows"
        self._executable = Path("python.exe" if is_windows else "bin/python3")
        self._path_file = Path("python._pth" if is_windows else "bin/python3._pth")
        self._libraries = Path("" if is_windows else "lib")
        self._sources = Path(f"lib/python{runtime.version}")
        self._archive = Path("lib/standard.zip")
        self._extensions = Path() if is_windows else self._sources / "lib-dynload"
        self._packages = self._sources / "site-packages"
        self._linker = Linker(runtime, order.target, self._libraries)

    def build(self, numpy_site: Path) -> None:
        modules.write(self._folder / _MARK, _README)
        modules.write(self._folder / ".gdignore", b"")  # for an export into the project
        self._plan_interpreter()
        self._add_game()
        self._add_native_library()
        self._add_modules(numpy_site)
        self._linker.write(self._folder)
        self._add_search_path()
        licences = self._folder / "licences"
        carried = self._linker.carried
        if missing := copy_licences(licences, self._runtime, numpy_site, self._addon, carried):
            self._warn(f"Found no licence for {', '.join(missing)}. Add it before you publish.")
        if self._linker.target != self._order.target:
            self._warn(f"The game will work only on {self._linker.target}, as its Python does.")
        if self._linker.target.shared_with(this_machine()):
            self._try_out()
        self._summarise()

    def _plan_interpreter(self) -> None:
        files = {self._executable: self._runtime.executable}
        if libpython := self._runtime.libpython:
            files[self._libraries / libpython.name] = libpython
        self._linker.add(files)
        for file in self._runtime.extensions:
            name = file.name.partition(".")[0]
            try:
                if modules.is_wanted(name):
                    self._linker.add({self._extensions / file.name: file})
            except MissingLibraryError as error:
                self._dropped += [name, name.lstrip("_")]
                self._warn(f"Left out the standard module {name}: {error}.")

    def _add_game(self) -> None:
        order, folder = self._order, self._folder / "game"
        files = game_code.game_files(order.project, order.extra_files, order.excluded_files)
        self._result.warnings += game_code.idle_filters(files, order.extra_files)
        self._result.warnings += game_code.missing_imports(order.project, files, self._dropped)
        modules.write(folder / ".gdignore", b"")  # archives and stores drop an empty folder
        for file in files:
            modules.copy_with_source(
                order.project / file, folder, file, with_bytecode=self._has_bytecode
            )

    def _add_native_library(self) -> None:
        extension = Path("native/pings.gdextension")
        listing = configparser.ConfigParser()
        listing.read(self._addon / extension, encoding="utf-8")
        name = listing.get("libraries", self._order.target.key, fallback="none").strip('"')
        library = extension.parent / name
        if not (self._addon / library).is_file():
            obstacle = f"the addon has no native library for {self._order.target}"
        elif not self._runtime.libpython:
            obstacle = f"{self._runtime.executable} has no shared library (libpython)"
        else:
            modules.write(self._folder / extension, (self._addon / extension).read_bytes())
            self._linker.add({library: self._addon / library})
            return
        if self._order.transport == "embedded":
            raise ExportError(f"pings/engine/transport is embedded, but {obstacle}")
        if self._order.transport != "process":
            self._warn(f"The game will use the process transport, because {obstacle}.")

    def _add_modules(self, numpy_site: Path) -> None:
        packages = self._folder / self._packages
        binaries = modules.copy_numpy(numpy_site, packages, with_bytecode=self._has_bytecode)
        self._linker.add({self._packages / name: numpy_site / name for name in binaries})
        modules.copy_engine(packages, with_bytecode=self._has_bytecode)
        self._result.warnings += add_compiled_modules(
            self._folder, self._packages, self._runtime, self._linker
        )
        archive, sources = self._folder / self._archive, self._folder / self._sources
        modules.copy_standard_library(self._runtime, archive, sources)

    def _add_search_path(self) -> None:
        """With a ._pth file Python looks nowhere else, whatever the player's PYTHONHOME says."""
        home = self._executable.parent

        def from_home(path: Path) -> str:
            return Path(os.path.relpath(path, home)).as_posix()

        folders = (self._archive, self._sources, self._extensions, self._packages)
        lines = "".join(f"{from_home(path)}\n" for path in folders)
        modules.write(self._folder / self._path_file, lines.encode())
        libpython = self._runtime.libpython
        manifest = {"libpython": libpython and from_home(self._libraries / libpython.name)}
        modules.write(self._folder / home / BUNDLE_MANIFEST, json.dumps(manifest).encode())

    def _try_out(self) -> None:
        command = [str(self._folder / self._executable), "-B", "-X", "utf8", "-c", _TRIAL]
        env = {name: value for name, value in os.environ.items() if name == "SYSTEMROOT"}
        try:
            run = subprocess.run(
                command, env=env, capture_output=True, timeout=_TRIAL_SECONDS, check=False
            )
        except subprocess.TimeoutExpired as error:
            raise ExportError("the bundled Python hangs") from error
        if run.returncode != 0:
            lines = run.stderr.decode(errors="replace").strip().splitlines()
            cause = lines[-1] if lines else f"it ended with status {run.returncode}"
            raise ExportError(f"the bundled Python doesn't run the engine: {cause}")

    def _summarise(self) -> None:
        size = sum(file.stat().st_size for file in self._folder.rglob("*") if file.is_file())
        if size > _USUAL_SIZE and not self._order.numpy_wheel:
            advice = numpy_source.how_to_get_a_wheel(self._runtime, self._linker.target)
            self._warn(f"The bundle is over 90 MB. If this numpy's BLAS is the cause, {advice}.")
        text = f"Bundled Python {self._runtime.version} and numpy, {size / 1e6:.0f} MB"
        if glibc := self._linker.oldest_glibc:
            text += f", for glibc {'.'.join(map(str, glibc))} or newer"
        self._result.summary = f"{text}, as {self._result.folder.name}."
