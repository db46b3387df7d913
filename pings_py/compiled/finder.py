"""Has Python import the compiled form of a module, where one was built from that very source."""

import os
from importlib.machinery import ExtensionFileLoader, ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path

from . import names

# These are imported on first use, and trying them would cost every game 3 MB. So one that has the
# shared module's header is taken to load as that does.
_SELDOM_USED = tuple(
    f"pings_py.core.{wing}."
    for wing in (
        *("senses.tiles", "senses.meshes", "senses.paths.tiles", "senses.paths.meshes"),
        "asking.pictures",
    )
)
_HEAD_BYTES = 16


class Finder:
    def __init__(self) -> None:
        self.problem = ""
        """Why the engine runs uncompiled; empty if it doesn't."""
        self.fix = ""
        self.is_turned_off = os.environ.get("PINGS_COMPILED") == "0"
        binaries: dict[str, Path] = {}
        if self.is_turned_off:
            self.problem, self.fix = "PINGS_COMPILED is 0", "unset PINGS_COMPILED"
        elif obstacle := names.obstacle():
            self.problem, self.fix = obstacle, "use a standard 64-bit CPython with numpy 2"
        else:
            binaries, self.problem = fresh_binaries(names.this_platform())
            self.fix = _how_to_get_them()
        self._specs: dict[str, ModuleSpec] = {}
        # A trial, since once one is in use it is too late to fall back on the source.
        try:
            head = _head_of(binaries[names.SHARED]) if binaries else b""
            self._specs = {name: _tried(name, file, head) for name, file in binaries.items()}
        except ImportError as error:
            self.problem = f"a compiled module doesn't load ({' '.join(str(error).split())})"

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return self._specs.get(name)


def _tried(name: str, file: Path, shared_head: bytes) -> ModuleSpec:
    loader = ExtensionFileLoader(name, str(file))
    spec = spec_from_file_location(name, file, loader=loader)
    assert spec
    if not (name.startswith(_SELDOM_USED) and _head_of(file) == shared_head):
        loader.create_module(spec)
    return spec


def _head_of(binary: Path) -> bytes:
    with binary.open("rb", buffering=0) as file:
        return file.read(_HEAD_BYTES)


def fresh_binaries(platform: str) -> tuple[dict[str, Path], str]:
    """Each module's binary, or else why there are none. They call each other in C, so it is all
    or none."""
    built = names.binaries(platform)
    if not built:
        return {}, f"there are no compiled modules for {platform}"
    fresh = {module: file for file, module in built.items() if _is_fresh(file, module, platform)}
    for module in (*sorted(names.hot_names(known=fresh)), names.SHARED):
        if module not in built.values():
            return {}, f"the compiled form of {module} is missing"
        if module not in fresh:
            return {}, f"{module} has changed since it was compiled"
    return fresh, ""


def _is_fresh(binary: Path, module: str, platform: str) -> bool:
    try:
        return binary.name == names.file_name(module, platform)
    except OSError:
        # A game that ships only bytecode has no edit to hide.
        return module == names.SHARED or names.source_file(module).with_suffix(".pyc").exists()


def _how_to_get_them() -> str:
    with_a_compiler = "with a C compiler and Python's headers installed"
    if (names.PACKAGE.parent / "tools/compile.py").exists():
        return f"run tools/compile.py, {with_a_compiler}"
    if (names.PACKAGE / "godot_project").exists():
        return "install the wheel from Pings' release"
    if (names.PACKAGE / "export").exists():
        return f"unzip the addon again, or `pings install` it from godot-pings, {with_a_compiler}"
    return "export the game again, and heed the export's warnings"
