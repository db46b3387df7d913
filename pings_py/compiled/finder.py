"""Has Python import the compiled form of a module, where one was built from that very source."""

import importlib
import os
from importlib.machinery import ExtensionFileLoader, ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path

from . import names

_BUILD = (
    "install a C compiler and Python's headers, then reinstall godot-pings with --no-cache-dir "
    "(in a checkout, run tools/compile.py)"
)


class Finder:
    def __init__(self) -> None:
        self.problem = ""
        """Why some module runs uncompiled; empty while none does."""
        self.fix = _BUILD
        self._binaries: dict[str, Path] = {}
        if os.environ.get("PINGS_COMPILED") == "0":
            self.problem, self.fix = "PINGS_COMPILED is 0", "unset PINGS_COMPILED"
        elif obstacle := names.obstacle():
            self.problem, self.fix = obstacle, "use a standard 64-bit CPython"
        else:
            self._binaries, self.problem = fresh_binaries(names.this_platform())

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name not in self._binaries:
            return None
        file = str(self._binaries[name])
        loader = ExtensionFileLoader(name, file)
        spec = spec_from_file_location(name, file, loader=loader)
        assert spec
        # A trial, since after this call it would be too late to fall back on the source.
        try:
            if name != names.SHARED:
                importlib.import_module(names.SHARED)
            loader.create_module(spec)
        except ImportError as error:
            self.problem = self.problem or f"a compiled module doesn't load ({error})"
            return None
        return spec


def fresh_binaries(platform: str) -> tuple[dict[str, Path], str]:
    """By module, those that match the source. And what is missing, if anything is."""
    built = names.binaries(platform)
    if not built:
        return {}, f"it has no compiled modules for {platform}"
    fresh = {module: file for file, module in built.items() if _is_fresh(file, module, platform)}
    for module in built.values():
        if module not in fresh and names.is_hot(names.source_file(module)):
            return fresh, f"{module} has changed since it was compiled"
    return fresh, ""


def _is_fresh(binary: Path, module: str, platform: str) -> bool:
    try:
        return binary.name == names.file_name(module, platform)
    except OSError:
        # A game that ships only bytecode has no edit to hide.
        return module == names.SHARED or names.source_file(module).with_suffix(".pyc").exists()
