"""Which of a module's names are `@native`, wherever they were defined. It imports nothing."""

import ast
import functools
from importlib.util import resolve_name
from pathlib import Path
from typing import NamedTuple, TypeGuard

ROOT = Path(__file__).resolve().parents[2]


class Native(NamedTuple):
    module: str
    name: str
    is_base: bool = False
    """Whether the name that was asked about is a plain class that derives from this one."""


def mark_of(node: ast.ClassDef | ast.FunctionDef) -> ast.expr | None:
    return next((each for each in node.decorator_list if ast.unparse(each) == "native"), None)


def is_native(node: ast.stmt) -> TypeGuard[ast.ClassDef | ast.FunctionDef]:
    return isinstance(node, ast.ClassDef | ast.FunctionDef) and mark_of(node) is not None


class Module:
    def __init__(self, name: str, source: Path) -> None:
        self.name, self.source = name, source.read_text("utf-8")
        self.tree = ast.parse(self.source)
        self._definitions = {getattr(node, "name", ""): node for node in self.tree.body}
        self._imports = {
            alias.asname or alias.name: (self.imported_by(node), alias.name)
            for node in self.tree.body
            if isinstance(node, ast.ImportFrom)
            for alias in node.names
        }

    def imported_by(self, node: ast.ImportFrom) -> str:
        return resolve_name("." * node.level + (node.module or ""), self.name.rpartition(".")[0])

    def native(self, name: str) -> Native | None:
        """What `Name` or `module.Name` stands for here."""
        first, _, rest = name.partition(".")
        if first in self._imports:
            package, member = self._imports[first]
            other = module_named(f"{package}.{member}" if rest else package)
            return other.native(rest or member) if other else None
        node = self._definitions.get(name)
        if node and is_native(node):
            return Native(self.name, name)
        bases = (self.native(ast.unparse(base)) for base in getattr(node, "bases", ()))
        return next((base._replace(is_base=True) for base in bases if base), None)


@functools.cache
def module_named(name: str) -> Module | None:
    source = ROOT.joinpath(*name.split(".")).with_suffix(".py")
    return Module(name, source) if source.is_file() else None
