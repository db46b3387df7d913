"""Make a bundle out of a runtime pack, with those of its extras that the game needs."""

import shutil
from collections.abc import Collection
from pathlib import Path

from pings_py.export import modules, numpy_source
from pings_py.export.binaries import read_binary
from pings_py.export.bytecode import Compiler
from pings_py.export.layout import Contents, Layout
from pings_py.export.licences import copy_numpys_licence
from pings_py.export.order import Order
from pings_py.export.pack import Pack, find_pack, how_to_get
from pings_py.export.target import ExportError, Target


class PackCopy:
    """`used` are the dotted names that the game's Python may use."""

    def __init__(self, order: Order, folder: Path, used: Collection[str]) -> None:
        self._order, self._folder = order, folder
        platform = order.target.platform
        self._pack = pack = Pack(find_pack(order.project, platform))
        if pack.platform != platform:
            raise ExportError(f"{pack.file} is for {pack.platform}; {how_to_get(platform)}")
        self._extras = pack.extras_for(used)
        if order.numpy_wheel:
            self._extras = [name for name in self._extras if not name.startswith("numpy")]
        self.version = pack.python
        self.interpreters: list[Path] = []
        self.needs_a_compiler = bool(order.numpy_wheel)

    def write(self, scratch: Path, compiler: Compiler | None) -> Contents:
        self._pack.unpack(self._folder, self._extras)
        target = self._order.target
        if wheel := self._order.numpy_wheel:
            site = numpy_source.unpack_wheel(wheel, self.version, target, scratch)
            target = self._replace_numpy(site, compiler)
        return Contents(target, self._pack.modules, [], self._extras)

    def _replace_numpy(self, site: Path, compiler: Compiler | None) -> Target:
        """A wheel brings the libraries that it needs. Return what the bundle then runs on."""
        target = self._order.target
        packages = self._folder / Layout(target.system, self.version).packages
        for folder in list(packages.glob("numpy*")):
            shutil.rmtree(folder)
        for name in modules.copy_numpy(site, packages, compiler):
            found = read_binary(site / name).target
            if not (shared := target.shared_with(found)):
                raise ExportError(f"{site.name} is for {found}, not for {target}")
            target = shared
            modules.write(packages / name, (site / name).read_bytes())
        copy_numpys_licence(self._folder / "licences", site)
        return target
