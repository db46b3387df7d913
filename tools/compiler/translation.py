"""Rewrite a module's source in Cython's dialect of Python. Every line keeps its number."""

import ast
import itertools

from tools.compiler import CompileError

_NUMBERS = {"Int": "Int", "float": "cython.double", "Bool": "cython.bint"}
# Without this, Cython would ask Python whether there was an error after each call.
_FAILS_WITH_MINUS_ONE = "@cython.exceptval(-1, check=True)"


def translate(source: str, views: set[str]) -> str:
    """`views` names the view types. Each is made by the function with its name in lower case."""
    return _Translation(source, views).text()


class _Translation(ast.NodeVisitor):
    def __init__(self, source: str, views: set[str]) -> None:
        self._source = source.encode()
        self._lines = self._source.splitlines(keepends=True)
        self._line_starts = [0, *itertools.accumulate(map(len, self._lines))]
        self._edits: list[tuple[int, int, str]] = []
        self._views = views
        self._is_in_function = False
        tree = ast.parse(source)
        classes = (node for node in tree.body if isinstance(node, ast.ClassDef))
        self._classes = {node.name for node in classes if _native_mark(node)}
        self.visit(tree)

    def text(self) -> str:
        source = self._source
        for start, end, text in sorted(self._edits, reverse=True):
            source = source[:start] + text.encode() + source[end:]
        return source.decode()

    def visit_Module(self, node: ast.Module) -> None:
        for statement in node.body:
            match statement:
                case ast.AnnAssign(ast.Name(name), ast.Name(kind), ast.expr() as value) if (
                    name.startswith("_") and kind in _NUMBERS
                ):
                    declaration = f"cython.declare({_NUMBERS[kind]}, {ast.unparse(value)})"
                    self._replace(statement, f"{name} = {declaration}")
                case _:
                    self.visit(statement)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> None:
        if (node.module or "").rpartition(".")[2] == "typed":
            names = ", ".join(ast.unparse(name) for name in node.names if name.name != "native")
            rest = f"; from cython.cimports.typed import {names}" if names else ""
            self._replace(node, f"import cython{rest}")

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        if mark := _native_mark(node):
            self._replace(mark, "cython.cclass")
            self._add_decorator(mark, "@cython.final")
        for member in node.body:
            if mark and isinstance(member, ast.AnnAssign):
                self._declare_attribute(member)
            else:
                self.visit(member)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> None:
        returns = ast.unparse(node.returns) if node.returns else "None"
        if mark := _native_mark(node):
            self._replace(mark, "cython.cfunc" if node.name.startswith("_") else "cython.ccall")
            if returns in _NUMBERS:
                self._add_decorator(mark, _FAILS_WITH_MINUS_ONE)
        if node.returns and returns != "None":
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
        self.generic_visit(node)

    def _declare_attribute(self, node: ast.AnnAssign) -> None:
        name, kind = ast.unparse(node.target), self._c_type(node.annotation)
        if node.value:
            raise CompileError(f"line {node.lineno}: give {name} its value in __init__")
        is_hidden = name.startswith("_") or ast.unparse(node.annotation) in self._views
        public = f'{name} = cython.declare({kind}, visibility="public")'
        self._replace(node, f"{name}: {kind}" if is_hidden else public)

    def _c_type(self, annotation: ast.expr) -> str:
        name = ast.unparse(annotation).strip("'")
        if name in self._views:
            return f"{name} | None"  # Cython takes a view with no owner for None.
        return name if name in self._classes else _NUMBERS.get(name, "object")

    def _retype(self, annotation: ast.expr) -> None:
        self._replace(annotation, self._c_type(annotation))

    def _replace(self, node: ast.expr | ast.stmt, text: str) -> None:
        assert node.end_lineno
        assert node.end_col_offset
        if line_ends := "\n" * (node.end_lineno - node.lineno):
            text = f"({text}{line_ends})" if isinstance(node, ast.expr) else text + line_ends
        start = self._line_starts[node.lineno - 1] + node.col_offset
        end = self._line_starts[node.end_lineno - 1] + node.end_col_offset
        self._edits.append((start, end, text))

    def _add_decorator(self, mark: ast.expr, decorator: str) -> None:
        """On the blank line above, if there is one. It only gains speed."""
        line = mark.lineno - 2
        while self._lines[line].lstrip().startswith(b"#"):
            line -= 1
        if not self._lines[line].strip():
            start = self._line_starts[line]
            self._edits.append((start, start, " " * (mark.col_offset - 1) + decorator))


def _native_mark(node: ast.ClassDef | ast.FunctionDef) -> ast.expr | None:
    return next((each for each in node.decorator_list if ast.unparse(each) == "native"), None)
