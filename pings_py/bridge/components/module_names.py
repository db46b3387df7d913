"""The one module name of each of the game's files and folders."""

import importlib.util
import sys
from importlib.machinery import ModuleSpec, all_suffixes
from pathlib import Path


def is_package(path: Path) -> bool:
    return (path / "__init__.py").is_file()


def is_bare_folder(path: Path) -> bool:
    return path.is_dir() and not is_package(path)


def entry(folder: Path, name: str) -> Path | None:
    """What Python would import by this name from this folder."""
    if is_package(folder / name):
        return folder / name
    for suffix in all_suffixes():
        if (folder / (name + suffix)).is_file():
            return folder / (name + suffix)
    return folder / name if (folder / name).is_dir() else None


def places_of(name: str) -> set[Path]:
    """The file or folders that a plain import of a top-level name would give."""
    try:
        spec = importlib.util.find_spec(name)
    except ValueError:  # It is imported, and was made by hand.
        return {Path()}
    return set(map(Path, spec.submodule_search_locations or [spec.origin or ""])) if spec else set()


class ModuleNames:
    """A name is the dotted path from the game's root, as in pytest.

    Where Python would take that for something else, as with a folder `code` or `v1.2`, the step
    is spelt with a slash, which no other module's name has. As a finder, this serves those steps.
    """

    def __init__(self, root: Path) -> None:
        self._root = root
        self._names: dict[Path, str] = {}
        self._tops: set[str] = set()
        self._served: dict[str, Path] = {}

    def __contains__(self, path: object) -> bool:
        return path in self._names

    def is_the_games(self, module_name: str) -> bool:
        return module_name.partition(".")[0] in self._tops

    def name_of(self, path: Path) -> str:
        if path not in self._names:
            name = self._names[path] = self._choose(path)
            self._tops.add(name.partition(".")[0])
        return self._names[path]

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if not (path := self._served.get(name)):
            return None
        if is_bare_folder(path):
            spec = ModuleSpec(name, None)
            spec.submodule_search_locations = [str(path)]
            return spec
        file = path / "__init__.py" if path.is_dir() else path
        return importlib.util.spec_from_file_location(name, file)

    def _choose(self, path: Path) -> str:
        folder, step = path.parent, path.name.partition(".")[0]
        # Below the root, a plain name is that of a file which came by way of `sys.path`.
        is_free = step and step not in sys.stdlib_module_names
        if is_free and (folder == self._root or step in sys.modules) and places_of(step) == {path}:
            self._served[step] = path  # Or dog/dog.py, once on the path, would hide its folder.
            return step
        if folder == self._root:
            return self._respell("", path, path.name)
        if self._root not in path.parents and path.is_dir() and not self._has_parent(path):
            return self._respell("", path, str(path))
        parent = self.name_of(folder) + "."
        if step and entry(folder, step) == path:
            return parent + step
        return self._respell(parent, path, path.name)

    def _has_parent(self, outsider: Path) -> bool:
        return outsider.parent in self._names or is_package(outsider.parent)

    def _respell(self, parent: str, path: Path, step: str) -> str:
        name = parent + step.replace(".", "/") + ("/" if path.is_dir() else "")
        self._served[name] = path
        return name
