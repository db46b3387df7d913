"""A module's .pxd file: its native classes and public functions, for other modules to use."""

import ast
from typing import TypeGuard

from tools.compiler import CompileError
from tools.compiler.natives import Module, is_native

NUMBERS = {"Int": "Int", "float": "double", "Bool": "Bool"}


class Types:
    """Gives annotations their C types, and notes what those need from other modules."""

    def __init__(self, module: Module, views: set[str]) -> None:
        self.imports: dict[tuple[str, str], None] = {}
        """Each module with a name, or with "name as alias"."""
        self._module, self._views = module, views

    def of(self, annotation: ast.expr | None) -> str:
        written = ast.unparse(annotation).strip("'") if annotation else ""
        if written in NUMBERS or written in self._views:
            return NUMBERS.get(written, written)
        name = written.removesuffix(" | None")
        if not (native := self._module.native(name)):
            return "object"
        if native.module == self._module.name:
            return native.name
        alias = f"_{native.name}" if native.is_base or "." in name else name
        self.imports[native.module, f"{native.name} as {alias}"] = None
        return alias

    def take_in(self, name: str) -> bool:
        """Whether an imported name is native itself."""
        native = self._module.native(name)
        return bool(native and not native.is_base and self.of(ast.Name(name)))

    def modules(self) -> list[str]:
        return [module for module, _ in self.imports]


class Declarations:
    def __init__(self, module: Module, views: set[str]) -> None:
        self.types, self._views = Types(module, views), views
        bases = (base for node in module.tree.body for base in getattr(node, "bases", ()))
        self._bases = set(map(ast.unparse, bases))
        natives = list(filter(is_native, module.tree.body))
        self._lines = [self._heading(n) for n in natives if isinstance(n, ast.ClassDef)]
        for node in natives:
            if isinstance(node, ast.ClassDef):
                self._lines += self._class(node)
            elif not node.name.startswith("_"):
                self._lines.append(self._function(node))

    def text(self) -> str:
        imports = [("typed", name) for name in ("Int", "Bool", *sorted(self._views))]
        lines = (
            f"from {module} cimport {name}" for module, name in [*imports, *self.types.imports]
        )
        return "\n".join(["cimport cython", *lines, *self._lines, ""])

    def _heading(self, node: ast.ClassDef) -> str:
        bases = (f"({base})" for base in map(self.types.of, node.bases) if base != "object")
        return f"cdef class {node.name}{next(bases, '')}"

    def _class(self, node: ast.ClassDef) -> list[str]:
        members = []
        for member in node.body:
            if is_declared(member):
                members.append(self._attribute(member))
            elif is_native(member) and isinstance(member, ast.FunctionDef):
                members.append(self._function(member))
        body = [f"    {member}" for member in members or ["pass"]]
        return [
            "" if node.name in self._bases else "@cython.final",
            f"{self._heading(node)}:",
            *body,
        ]

    def _attribute(self, node: ast.AnnAssign) -> str:
        name, kind = ast.unparse(node.target), self.types.of(node.annotation)
        if node.value:
            raise CompileError(f"line {node.lineno}: give {name} its value in __init__")
        is_hidden = name.startswith("_") or kind in self._views
        if (container := ast.unparse(node.annotation).partition("[")[0]) in ("dict", "list"):
            kind = "object" if isinstance(node.annotation, ast.BinOp) else container
        return f"cdef {'' if is_hidden else 'public '}{kind} {name}"

    def _function(self, node: ast.FunctionDef) -> str:
        arguments = [
            f"{self.types.of(each.annotation)} {each.arg}" if each.annotation else each.arg
            for each in node.args.args
        ]
        for at in range(len(arguments) - len(node.args.defaults), len(arguments)):
            arguments[at] += "=*"
        kind = self.types.of(node.returns)
        # Otherwise Cython would ask Python whether there was an error after each call.
        failure = " except? -1" if kind in NUMBERS.values() else ""
        keyword = "cdef" if node.name.startswith("_") else "cpdef"
        return f"{keyword} {kind} {node.name}({', '.join(arguments)}){failure}"


def is_declared(member: ast.stmt) -> TypeGuard[ast.AnnAssign]:
    """Whether this statement of a native class is an attribute of its instances."""
    return isinstance(member, ast.AnnAssign) and "ClassVar" not in ast.unparse(member.annotation)
