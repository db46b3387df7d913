"""Rewrite a module's source in Cython's dialect of Python. Every line keeps its number."""

import ast
import itertools

from tools.compiler import CompileError
from tools.compiler.declarations import NUMBERS, Types, is_declared
from tools.compiler.natives import Module, mark_of

# Without this, Cython would ask Python whether there was an error after each call.
_FAILS_WITH_MINUS_ONE = "@cython.exceptval(-1, check=True)"


class Translation(ast.NodeVisitor):
    def __init__(self, module: Module, views: set[str]) -> None:
        """`views` names the view types. Each is made by the function of its name in lower case."""
        self.types = Types(module, views)
        self._module, self._views = module, views
        self._lines = module.source.encode().splitlines(keepends=True)
        self._line_starts = [0, *itertools.accumulate(map(len, self._lines))]
        self._edits: list[tuple[int, int, str]] = []
        self._is_in_function = False
        self._taken_in: set[str] = set()
        self.visit(module.tree)

    def text(self) -> str:
        source = b"".join(self._lines)
        for start, end, text in sorted(self._edits, reverse=True):
            source = source[:start] + text.encode() + source[end:]
        return source.decode()

    def visit_Module(self, node: ast.Module) -> None:
        of_typed = []
        for statement in node.body:
            match statement:
                case ast.AnnAssign(ast.Name(name), ast.Name(kind), ast.expr() as value) if (
                    name.startswith("_") and kind in NUMBERS
                ):
                    declaration = f"cython.declare({self._type(statement.annotation)}, "
                    self._replace(statement, f"{name} = {declaration}{ast.unparse(value)})")
                case ast.ImportFrom(str(name)) if name.rpartition(".")[2] == "typed":
                    of_typed.append(statement)
                case ast.ImportFrom():
                    self._drop_natives(statement)
                case _:
                    self.visit(statement)
        for statement in of_typed:
            names = [ast.unparse(name) for name in statement.names if name.name != "native"]
            imports = [*(("typed", name) for name in names), *self.types.imports]
            lines = (f"from cython.cimports.{module} import {name}" for module, name in imports)
            self._replace(statement, "; ".join(["import cython", *lines]))

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        if mark := mark_of(node):
            self._drop_decorator(mark)
        for member in node.body:
            if mark and is_declared(member):
                self._replace(member, "pass")
            elif isinstance(member, ast.FunctionDef):
                self.visit_FunctionDef(member, is_method=True)

    def visit_FunctionDef(self, node: ast.FunctionDef, is_method: bool = False) -> None:
        if mark := mark_of(node):
            if is_method or not node.name.startswith("_"):
                self._drop_decorator(mark)
            else:
                self._replace(mark, "cython.cfunc")
                if node.returns and ast.unparse(node.returns) in NUMBERS:
                    self._add_decorator(mark, _FAILS_WITH_MINUS_ONE)
        if node.returns and ast.unparse(node.returns) != "None":
            self._retype(node.returns)
        was_in_function, self._is_in_function = self._is_in_function, True
        self.generic_visit(node)
        self._is_in_function = was_in_function

    def visit_arg(self, node: ast.arg) -> None:
        if node.annotation:
            self._retype(node.annotation)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> None:
        if self._is_in_function and isinstance(node.target, ast.Name):
            self._retype(node.annotation)
        self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> None:
        makes_a_view = ast.unparse(node.func) in map(str.lower, self._views)
        if makes_a_view and node.args and not isinstance(node.args[0], ast.Name | ast.Attribute):
            raise CompileError(f"line {node.lineno}: a view only borrows, so name its array")
        for argument in (*node.args, *(keyword.value for keyword in node.keywords)):
            name = argument.id if isinstance(argument, ast.Name) else ""
            if name.islower() and name in self._taken_in:
                raise CompileError(f"line {node.lineno}: native {name} can only be called")
        self.generic_visit(node)

    def _drop_natives(self, node: ast.ImportFrom) -> None:
        """Those come in as C's, with the names of typed.py."""
        plain = [name for name in node.names if not self.types.take_in(name.asname or name.name)]
        if plain != node.names:
            self._taken_in |= {name.asname or name.name for name in node.names if name not in plain}
            rest = ast.ImportFrom(node.module, plain, node.level)
            self._replace(node, ast.unparse(rest) if plain else "pass")

    def _type(self, annotation: ast.expr) -> str:
        name = self.types.of(annotation)
        if name in ("object", *NUMBERS.values()):
            return name.replace("double", "cython.double")
        # Cython takes a view with no owner for None.
        may_be_none = name in self._views or isinstance(annotation, ast.BinOp)
        return f"{name} | None" if may_be_none else name

    def _retype(self, annotation: ast.expr) -> None:
        self._replace(annotation, self._type(annotation))

    def _replace(self, node: ast.expr | ast.stmt, text: str) -> None:
        assert node.end_lineno
        assert node.end_col_offset
        if line_ends := "\n" * (node.end_lineno - node.lineno):
            text = f"({text}{line_ends})" if isinstance(node, ast.expr) else text + line_ends
        start = self._line_starts[node.lineno - 1] + node.col_offset
        end = self._line_starts[node.end_lineno - 1] + node.end_col_offset
        self._edits.append((start, end, text))

    def _drop_decorator(self, mark: ast.expr) -> None:
        """What it marks is in the module's declarations."""
        start = self._line_starts[mark.lineno - 1] + mark.col_offset - 1
        self._edits.append((start, start + 1, "#"))

    def _add_decorator(self, mark: ast.expr, decorator: str) -> None:
        """On the blank line above, if there is one. It only gains speed."""
        line = mark.lineno - 2
        while self._lines[line].lstrip().startswith(b"#"):
            line -= 1
        if not self._lines[line].strip():
            start = self._line_starts[line]
            self._edits.append((start, start, " " * (mark.col_offset - 1) + decorator))
