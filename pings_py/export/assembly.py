"""Make a bundle out of a whole Python: the editor's, or the one that the preset names."""

import configparser
import json
import os
import sys
from pathlib import Path

from pings_py.bridge.probe import BUNDLE_MANIFEST
from pings_py.export import modules, numpy_source
from pings_py.export.binaries import read_binary
from pings_py.export.bytecode import Compiler
from pings_py.export.compiled_modules import add_compiled_modules
from pings_py.export.layout import Contents, Layout
from pings_py.export.licences import copy_licences
from pings_py.export.linker import Linker, MissingLibraryError
from pings_py.export.order import Order
from pings_py.export.runtime import is_running_from_a_pack, running_runtime, runtime_in
from pings_py.export.target import ExportError, this_machine


class Assembly:
    def __init__(self, order: Order, folder: Path) -> None:
        self._order, self._folder = order, folder
        named = order.runtime_folder
        self._runtime = runtime = runtime_in(named, order.target) if named else running_runtime()
        found = read_binary(runtime.executable).target
        if not (target := order.target.shared_with(found)):
            raise ExportError(f"{runtime.executable} is for {found}, not for {order.target}")
        self._target = target
        self._layout = Layout(target.system, runtime.version)
        self._linker = Linker(runtime, order.target, self._layout.libraries)
        self._dropped: set[str] = set()
        self._warnings: list[str] = []
        self.version = runtime.version
        self.interpreters = [runtime.executable] if target.shared_with(this_machine()) else []
        """Those of its version that may run on this machine."""
        self.needs_a_compiler = True

    def write(self, scratch: Path, compiler: Compiler | None) -> Contents:
        site = self._choose_numpy(scratch)
        self._plan_interpreter()
        self._add_native_library()
        self._add_modules(site, compiler)
        self._linker.write(self._folder)
        self._add_search_path()
        licences, carried = self._folder / "licences", self._linker.carried
        if missing := copy_licences(licences, self._runtime, site, self._order.addon, carried):
            self._warnings.append(
                f"Found no licence for {', '.join(missing)}. Add it before you publish."
            )
        standard = set(filter(modules.is_wanted, sys.stdlib_module_names)) - self._dropped
        return Contents(self._linker.target, standard | {"numpy", "pings_py"}, self._warnings)

    def _choose_numpy(self, scratch: Path) -> Path:
        version, target = self.version, self._target
        if wheel := self._order.numpy_wheel:
            return numpy_source.unpack_wheel(wheel, version, target, scratch)
        is_like_ours = self.interpreters and not is_running_from_a_pack()
        if is_like_ours and version == running_runtime().version:
            return numpy_source.installed_numpy()
        advice = numpy_source.how_to_get_a_wheel(version, target)
        raise ExportError(f"Python {version} for {target} needs a numpy of its own; {advice}")

    def _plan_interpreter(self) -> None:
        files = {self._layout.executable: self._runtime.executable}
        if libpython := self._runtime.libpython:
            files[self._layout.libraries / self._runtime.libpython_name] = libpython
        self._linker.add(files)
        for file in self._runtime.extensions:
            name = file.name.partition(".")[0]
            try:
                if modules.is_wanted(name):
                    self._linker.add({self._layout.extensions / file.name: file})
            except MissingLibraryError as error:
                self._dropped |= {name, name.lstrip("_")}
                self._warnings.append(f"Left out the standard module {name}: {error}.")

    def _add_native_library(self) -> None:
        addon, extension = self._order.addon, Path("native/pings.gdextension")
        listing = configparser.ConfigParser()
        listing.read(addon / extension, encoding="utf-8")
        name = listing.get("libraries", self._order.target.key, fallback="none").strip('"')
        library = extension.parent / name
        if not (addon / library).is_file():
            obstacle = f"the addon has no native library for {self._order.target}"
        elif not self._runtime.libpython:
            obstacle = f"{self._runtime.executable} has no shared library (libpython)"
        else:
            modules.write(self._folder / extension, (addon / extension).read_bytes())
            self._linker.add({library: addon / library})
            return
        if self._order.transport == "embedded":
            raise ExportError(f"pings/engine/transport is embedded, but {obstacle}")
        if self._order.transport != "process":
            self._warnings.append(f"The game will use the process transport, because {obstacle}.")

    def _add_modules(self, numpy_site: Path, compiler: Compiler | None) -> None:
        folder, layout = self._folder, self._layout
        binaries = modules.copy_numpy(numpy_site, folder / layout.packages, compiler)
        self._linker.add({layout.packages / name: numpy_site / name for name in binaries})
        modules.copy_engine(folder / layout.packages, compiler)
        self._warnings += add_compiled_modules(folder, layout.packages, self._runtime, self._linker)
        archive, sources = folder / layout.archive, folder / layout.sources
        modules.copy_standard_library(self._runtime.standard_library, archive, sources, compiler)

    def _add_search_path(self) -> None:
        """With a ._pth file Python looks nowhere else, whatever the player's PYTHONHOME says."""
        layout, runtime = self._layout, self._runtime
        home = layout.executable.parent

        def from_home(path: Path) -> str:
            return Path(os.path.relpath(path, home)).as_posix()

        folders = (layout.archive, layout.sources, layout.extensions, layout.packages)
        lines = "".join(f"{from_home(path)}\n" for path in folders)
        modules.write(self._folder / layout.path_file, lines.encode())
        libpython = runtime.libpython and from_home(layout.libraries / runtime.libpython_name)
        manifest = json.dumps({"libpython": libpython})
        modules.write(self._folder / home / BUNDLE_MANIFEST, manifest.encode())
