"""Finds a class in one of the game's Python files."""

from __future__ import annotations

import importlib.util
import inspect
import sys
from pathlib import Path
from types import ModuleType

from ..api.component import Component
from ..api.responder import marked_methods


def load_module(root: str, path: str) -> ModuleType:
    """The file can import its neighbours, and anything by its path from the game's root."""
    file = (Path(root) / path).resolve()
    if not file.is_file():
        raise ValueError(f"the Python file res://{path} is missing")
    name = ".".join(Path(path).with_suffix("").parts)
    for known in (name, file.stem, f"res://{path}"):
        module = sys.modules.get(known)
        if module and Path(getattr(module, "__file__", None) or "").resolve() == file:
            return module
    if name in sys.modules or name.partition(".")[0] in sys.stdlib_module_names:
        name = f"res://{path}"  # A game's random.py must not become the standard module.

    sys.dont_write_bytecode = True  # No __pycache__ in the game's folders.
    sys.path += [folder for folder in map(str, (file.parent, Path(root))) if folder not in sys.path]
    spec = importlib.util.spec_from_file_location(name, file)
    if not (spec and spec.loader):
        raise ValueError(f"res://{path} is not a .py file")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise
    return module


def find_class(module: ModuleType, path: str, name: str) -> type:
    """With no name, the one component or responder that the file defines."""
    if inspect.isclass(found := getattr(module, name, None)):
        return found
    own = [
        kind
        for kind in vars(module).values()
        if inspect.isclass(kind)
        and kind.__module__ == module.__name__
        and (issubclass(kind, Component) or marked_methods(kind))
    ]
    if not name and len(own) == 1:
        return own[0]
    known = ", ".join(kind.__name__ for kind in own) or "none"
    wanted = f"has no class {name}" if name else "needs the name of a class"
    raise ValueError(f"res://{path} {wanted}; its components and responders: {known}")
