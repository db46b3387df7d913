"""What a game's Python files use of the standard library, numpy and other packages."""

import ast
import re
import warnings
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from pings_py.export.modules import is_left_out_of_a_package
from pings_py.export.target import ExportError

_NEVER_IN_A_GAME = re.compile(r"([\w.]+\.)?TYPE_CHECKING|__name__ == '__main__'")
_ABOUT_THE_SYSTEM = re.compile(r"\b(platform|os\.name|version_info)\b")
_CATCHES_IMPORTS = re.compile(r"\b(ImportError|ModuleNotFoundError|(Base)?Exception)\b")
_IMPORTING_CALLS = ("__import__", "import_module")
# Methods, whose object can't be told, with the function that needs the same.
_METHODS = {"multivariate_normal": "numpy.random.multivariate_normal"}
_ONLY_IN_TESTS = ("pytest", "pings_py.testing")


@dataclass(frozen=True)
class _Import:
    module: str
    is_required: bool


class GameImports:
    """`files` are paths below the project."""

    def __init__(self, project: Path, files: list[Path]) -> None:
        trees = {file: _parse(project, file) for file in files if file.suffix == ".py"}
        self._own = {part.removesuffix(".py") for file in trees for part in file.parts}
        self._imports = {file: list(_imports(tree)) for file, tree in trees.items()}
        self._tests = {file for file in trees if self._is_a_test(file)}
        played = [file for file in trees if file not in self._tests]
        self.names = {each.module for file in played for each in self._imports[file]}
        """Every dotted name that the game may use, such as numpy.linalg.inv."""
        self.names |= _attributes([trees[file] for file in played])

    def check(self, available: Collection[str]) -> list[str]:
        """Fail if the game needs more than these top-level modules. Tests get only warnings."""
        problems: list[str] = []
        of_tests: list[str] = []
        for file, imports in self._imports.items():
            names = {self._lacking(each.module, available) for each in imports if each.is_required}
            if lacking := ", ".join(sorted(names - {""})):
                told = of_tests if file in self._tests else problems
                told.append(f"res://{file.as_posix()} imports {lacking}")
        if problems:
            raise ExportError(
                f"{'; '.join(problems)}, which the exported game can't have. Put a pure-Python "
                "package into the project, catch the ImportError, or name the file in the "
                "preset's filter of files to exclude"
            )
        return [f"{problem}, which the exported game doesn't have." for problem in of_tests]

    def _lacking(self, module: str, available: Collection[str]) -> str:
        top, *below = module.split(".")
        if top in self._own or top == "__main__":
            return ""
        if top not in available:
            return top
        return f"{top}.{below[0]}" if below and is_left_out_of_a_package(top, below[0]) else ""

    def _is_a_test(self, file: Path) -> bool:
        modules = [each.module + "." for each in self._imports[file] if each.is_required]
        return any(module.startswith(f"{aid}.") for module in modules for aid in _ONLY_IN_TESTS)


def _parse(project: Path, file: Path) -> ast.Module:
    source = (project / file).read_bytes()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            compile(source, file.name, "exec", dont_inherit=True)  # finds more than the parser
            return ast.parse(source)
    except (SyntaxError, ValueError) as error:
        raise doesnt_compile(file, error) from error


def doesnt_compile(file: Path, error: Exception) -> ExportError:
    return ExportError(
        f"res://{file.as_posix()} doesn't compile: {error}. "
        "Fix it, or name it in the preset's filter of files to exclude"
    )


def _imports(tree: ast.Module) -> Iterator[_Import]:
    waiting: list[tuple[ast.AST, bool]] = [(tree, True)]
    while waiting:
        node, is_required = waiting.pop()
        yield from (_Import(module, is_required) for module in _modules_of(node))
        children = list(ast.iter_child_nodes(node))
        if isinstance(node, ast.If) and _NEVER_IN_A_GAME.fullmatch(ast.unparse(node.test)):
            children = list(node.orelse)
        is_required = is_required and not _is_guard(node)
        waiting += [(child, is_required) for child in children]


def _modules_of(node: ast.AST) -> list[str]:
    """`from a import b` gives a.b, since b may be a module."""
    match node:
        case ast.Import(names):
            return [alias.name for alias in names]
        case ast.ImportFrom(str(module), names, 0):
            return [f"{module}.{alias.name}".removesuffix(".*") for alias in names]
        case ast.Call(ast.Name(called) | ast.Attribute(_, called), [ast.Constant(str(module)), *_]):
            return [module] if called in _IMPORTING_CALLS and module[:1].isidentifier() else []
    return []


def _is_guard(node: ast.AST) -> bool:
    """Whether the code within it is ready for an import that fails, or may never be run."""
    match node:
        case ast.If(test) | ast.Match(test):
            return bool(_ABOUT_THE_SYSTEM.search(ast.unparse(test)))
        case ast.Try(_, handlers):
            caught = [ast.unparse(each.type) if each.type else "Exception" for each in handlers]
        case ast.With(items):
            caught = [text for text in map(ast.unparse, items) if "suppress(" in text]
        case _:
            caught = []
    return any(map(_CATCHES_IMPORTS.search, caught))


def _attributes(trees: list[ast.Module]) -> set[str]:
    """Such as numpy.linalg.inv, and not also numpy.linalg, for `np.linalg.inv`.

    One file may have `np` from another, so a name keeps each meaning that it has in any file.
    """
    nodes = [node for tree in trees for node in ast.walk(tree)]
    meanings: dict[str, set[str]] = {}
    for node in nodes:
        for name, meaning in _bindings(node):
            meanings.setdefault(name, set()).add(meaning)
    starred = meanings.pop("*", set())
    for node in nodes:
        match node:
            case ast.Assign([ast.Name(name) | ast.Attribute(_, name)], ast.Name(other)):
                meanings.setdefault(name, set()).update(meanings.get(other, ()))
    owners = {node.value for node in nodes if isinstance(node, ast.Attribute)}
    names = set()
    for steps in filter(None, (_steps(node) for node in nodes if node not in owners)):
        names |= {".".join([module, *steps]) for module in starred}
        names |= {_METHODS[step] for step in steps if step in _METHODS}
        for index, step in enumerate(steps):
            names |= {".".join([each, *steps[index + 1 :]]) for each in meanings.get(step, ())}
    return names


def _bindings(node: ast.AST) -> Iterator[tuple[str, str]]:
    if isinstance(node, ast.Import):
        for alias in node.names:
            top = alias.name.partition(".")[0]
            yield (alias.asname, alias.name) if alias.asname else (top, top)
    elif isinstance(node, ast.ImportFrom):
        for alias, module in zip(node.names, _modules_of(node), strict=False):
            yield alias.asname or alias.name, module


def _steps(node: ast.AST) -> list[str]:
    match node:
        case ast.Name(name):
            return [name]
        case ast.Attribute(owner, name) | ast.Call(
            ast.Name("getattr"), [owner, ast.Constant(str(name)), *_]
        ):
            return [*_steps(owner), name]
    return []
