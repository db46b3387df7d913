"""Finds a class in one of the game's Python files."""

import functools
import inspect
import os
from pathlib import Path
from types import ModuleType

from ...api.component import Component
from ...api.responder import marked_methods
from .imports import GameImports

_imports_of = functools.cache(GameImports)


def load_module(root: str, path: str) -> ModuleType:
    file = Path(os.path.normpath(Path(root, path)))
    if not file.is_file():
        raise ValueError(f"the Python file res://{path} is missing")
    if file.suffix not in (".py", ".pyc", ".so", ".pyd"):
        raise ValueError(f"res://{path} is not a .py file")
    return _imports_of(Path(os.path.normpath(root))).load(file)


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
