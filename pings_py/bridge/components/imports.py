"""Imports in the game's files: each gets its own neighbours, and no file is run twice.

One `sys.path` can't give two folders a `tuning.py` each. So an import that the game's code makes is
turned into an import of the one name that the file has.
"""

from __future__ import annotations

import builtins
import importlib
import inspect
import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import FrameType, ModuleType

from .module_names import ModuleNames, entry, is_bare_folder, is_package, places_of

_LIBRARIES = sys.stdlib_module_names | {"numpy", "pings_py"}


class GameImports:
    """Making one changes how the whole interpreter imports."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._names = ModuleNames(root)
        self._component_folders: dict[Path, None] = {}
        self._meanings: dict[tuple[str, str, tuple[str, ...]], str] = {}
        self._short_names: dict[str, str] = {}
        """The modules that are also in `sys.modules` as `sys.path` would have named them."""
        self._plain_import, self._plain_import_module = __import__, importlib.import_module
        sys.dont_write_bytecode = True  # No __pycache__ in the game's folders.
        sys.path.append(str(root))
        sys.meta_path.insert(0, self._names)
        builtins.__import__ = self._import
        importlib.import_module = self._import_module

    def load(self, file: Path) -> ModuleType:
        self._component_folders[file.parent] = None
        importlib.invalidate_caches()  # The game may just have written the file.
        is_front = file.name == "__init__.py" and file.parent != self.root
        name = self._names.name_of(file.parent if is_front else file)
        if str(file.parent) not in sys.path:  # For libraries, and for `multiprocessing`'s children.
            sys.path.append(str(file.parent))
        return self._plain_import_module(name)

    def _import(
        self,
        name: str,
        globals: Mapping[str, object] | None = None,  # noqa: A002
        locals: Mapping[str, object] | None = None,  # noqa: A002
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        top, dot, rest = name.partition(".")
        meant = top if level else self._meaning_in(inspect.currentframe(), name, fromlist or ())
        module = self._plain_import(meant + dot + rest, globals, locals, fromlist or (), level)
        if meant == top:
            return module
        # C code passes a list. That is pickle, which then looks in `sys.modules` whatever is there.
        self._add_short_name(name, meant, is_needed=fromlist == [])
        return module if fromlist else sys.modules[meant]

    def _import_module(self, name: str, package: str | None = None) -> ModuleType:
        top, dot, rest = name.partition(".")
        meant = self._meaning_in(inspect.currentframe(), name, ())
        module = self._plain_import_module(meant + dot + rest, package)
        if meant != top:
            self._add_short_name(name, meant, is_needed=False)
        return module

    def _add_short_name(self, name: str, meant: str, *, is_needed: bool) -> None:
        """The first file to be imported by a name keeps it, unless it is another module's."""
        top, dot, rest = name.partition(".")
        if top not in sys.modules and (is_needed or all(map(self._is_neighbour, places_of(top)))):
            self._short_names[top], sys.modules[top] = meant, sys.modules[meant]
        if is_needed or self._short_names.get(top) == meant:
            sys.modules.setdefault(name, sys.modules[meant + dot + rest])

    def _is_neighbour(self, place: Path) -> bool:
        return place.parent in self._component_folders and place.parent != self.root

    def _meaning_in(self, hook: FrameType | None, name: str, wanted: Sequence[str]) -> str:
        """A library that asks for one of the game's files, as `mock.patch` does, gets no copy."""
        top = name.partition(".")[0]
        scope = hook.f_back.f_globals if hook and hook.f_back else {}
        if top and self._names.is_the_games(str(scope.get("__name__"))) and scope.get("__file__"):
            return self._meaning(scope["__file__"], name, tuple(wanted))
        if top and top not in sys.modules:
            places = places_of(top)
            if len(places) == 1 and self._is_neighbour(*places):
                return self._names.name_of(*places)
        return self._short_names.get(top, top)

    def _meaning(self, importer: str, name: str, wanted: tuple[str, ...]) -> str:
        """The module that the first step of a name stands for, in this file."""
        if (importer, name, wanted) not in self._meanings:
            path = self._find(Path(importer), name, wanted)
            if not path and name.partition(".")[0] not in sys.modules:
                return name.partition(".")[0]  # The file may yet be written.
            meant = self._names.name_of(path) if path else name.partition(".")[0]
            self._meanings[importer, name, wanted] = meant
        return self._meanings[importer, name, wanted]

    def _find(self, importer: Path, name: str, wanted: tuple[str, ...]) -> Path | None:
        """None leaves it to Python."""
        top, *steps = name.split(".")
        found = _best_first(self._folders_of(importer), top, steps, wanted)
        # A file that imports its own name wraps the installed module, if there is one.
        if (
            found
            and top not in _LIBRARIES
            and not is_bare_folder(found[0])
            and found[0] != importer
        ):
            return found[0]
        places = places_of(top)
        is_the_games = any(
            place in found or place in self._names or place.parent in self._component_folders
            for place in places
        )
        if top in _LIBRARIES or (places and not is_the_games):
            return found[0] if found and not self._library_has(name, wanted) else None
        return found[0] if found else self._only_one_elsewhere(top)

    def _folders_of(self, importer: Path) -> list[Path]:
        """From its own up to the root. A package comes last, since it is no place on the path."""
        folders = [importer.parent]
        while self.root in folders[-1].parents or is_package(folders[-1]):
            if folders[-1] in (self.root, folders[-1].parent):
                break
            folders.append(folders[-1].parent)
        return sorted(dict.fromkeys([*folders, self.root]), key=is_package)

    def _library_has(self, name: str, wanted: tuple[str, ...]) -> bool:
        try:
            module = self._plain_import(name, fromlist=wanted)
        except ModuleNotFoundError:
            return False
        return all(each == "*" or hasattr(module, each) for each in wanted)

    def _only_one_elsewhere(self, top: str) -> Path | None:
        """Beside another component, as pytest has every test's folder on its path."""
        found = _best_first(list(self._component_folders), top, [], ())
        files = [path for path in found if not is_bare_folder(path)] or found
        if len(files) > 1:
            choices = " or ".join(os.path.relpath(path, self.root) for path in files)
            raise ImportError(f"{top} could be {choices}; import it by its path from the root")
        return files[0] if files else self._on_path(top)

    def _on_path(self, top: str) -> Path | None:
        """A file that is loaded already, in a folder that the game has put on `sys.path`."""
        return next((place for place in places_of(top) if place in self._names), None)


def _best_first(
    folders: list[Path], top: str, steps: list[str], wanted: tuple[str, ...]
) -> list[Path]:
    """Those that hold the submodules which are asked for; then modules before bare folders."""

    def rank(path: Path) -> tuple[bool, bool]:
        for step in steps:
            if not (below := entry(path, step)):
                return True, is_bare_folder(path)
            path = below
        lacks = is_bare_folder(path) and not all(entry(path, each) for each in wanted)
        return lacks, is_bare_folder(path)

    return sorted((path for folder in folders if (path := entry(folder, top))), key=rank)
