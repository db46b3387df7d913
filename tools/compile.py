"""Compile the modules that import from protocol/typed.py, with Cython, on Python's stable ABI."""

import ast
import os
import re
import runpy
import subprocess
import sys
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

PACKAGE = Path(__file__).resolve().parents[1] / "pings_py"
_FINDER = runpy.run_path(str(PACKAGE / "compiled/__init__.py"))
_IMPORT = re.compile(r"^from \.[.\w]*typed import ", re.MULTILINE)
_NUMBERS = {"Int": "Int", "float": "cython.double", "Bool": "cython.bint"}
_VIEWS = {"Flags", "Int32s", "Int64s", "Float32s", "Float64s"}
# A view is copied in each call, and by default has room for eight dimensions.
_CYTHON = (
    "from Cython.Compiler import Options; Options.buffer_max_dims = 2;"
    "from Cython.Compiler import Main; Main.main(1)"
)
_DIRECTIVES = "infer_types=True,auto_pickle=False,initializedcheck=False"
# A fused multiply-add rounds once where Python rounds twice, so replays would differ.
_FLAGS = "-O2 -w -shared -fPIC -ffp-contract=off -fwrapv -DPy_LIMITED_API=0x030B0000 -DNDEBUG"


class _Translation(ast.NodeVisitor):
    """A module's source as Cython is given it. Every line keeps its number."""

    def __init__(self, source: str) -> None:
        self._lines = source.encode().split(b"\n")
        self._edits: list[tuple[ast.expr | ast.stmt, str]] = []
        tree = ast.parse(source)
        self._classes = {node.name for node in tree.body if _is_native_class(node)}
        self.visit(tree)
        for node in tree.body:
            if isinstance(node, ast.AnnAssign) and ast.unparse(node.annotation) in _NUMBERS:
                name, kind = ast.unparse(node.target), self._c_type(node.annotation)
                if node.value and name.startswith("_"):
                    self._edits.append((node, f"{name} = cython.declare({kind}, {ast.unparse(node.value)})"))

    def text(self) -> str:
        for node, text in sorted(self._edits, key=lambda edit: -edit[0].col_offset):
            first, last = node.lineno - 1, (node.end_lineno or 0) - 1
            rest = self._lines[last][node.end_col_offset :]
            start = self._lines[first][: node.col_offset] + text.encode()
            self._lines[first : last + 1] = [start + rest] + [b""] * (last - first)
        source = self._source().replace("\n\n@cython.cclass", "\n@cython.final\n@cython.cclass")
        return _IMPORT.sub("import cython; from cython.cimports.typed import ", source)

    def _source(self) -> str:
        return re.sub(
            r"\bnative, |, native\b|    native,$",
            "",
            b"\n".join(self._lines).decode(),
            flags=re.MULTILINE,
        )

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        if not _is_native_class(node):
            self.generic_visit(node)
            return
        self._edits.append((node.decorator_list[0], "cython.cclass"))
        for member in node.body:
            if not isinstance(member, ast.AnnAssign):
                self.visit(member)
                continue
            name, kind = ast.unparse(member.target), self._c_type(member.annotation)
            is_hidden = name.startswith("_") or ast.unparse(member.annotation) in _VIEWS
            public = f'{name} = cython.declare({kind}, visibility="public")'
            self._edits.append((member, f"{name}: {kind}" if is_hidden else public))

    def visit_FunctionDef(self, node: ast.FunctionDef) -> None:
        for decorator in node.decorator_list:
            if ast.unparse(decorator) == "native":
                is_private = node.name.startswith("_")
                self._edits.append((decorator, "cython.cfunc" if is_private else "cython.ccall"))
        for annotation in (
            node.returns,
            *(each.annotation for each in ast.walk(node.args) if isinstance(each, ast.arg)),
        ):
            if annotation:
                is_void = annotation is node.returns and ast.unparse(annotation) == "None"
                self._edits.append((annotation, "None" if is_void else self._c_type(annotation)))
        for inner in (each for statement in node.body for each in ast.walk(statement)):
            if isinstance(inner, ast.AnnAssign) and isinstance(inner.target, ast.Name):
                self._edits.append((inner.annotation, self._c_type(inner.annotation)))
            elif (
                isinstance(inner, ast.Call)
                and ast.unparse(inner.func).title().replace("S", "s") in _VIEWS
            ):
                if not isinstance(inner.args[0], ast.Name | ast.Attribute):
                    raise SystemExit(f"line {inner.lineno}: a view only borrows, so name its array")

    def _c_type(self, annotation: ast.expr) -> str:
        name = ast.unparse(annotation).strip("'")
        if name in _VIEWS:
            return f"{name} | None"  # Cython takes a view with no owner for None.
        return name if name in self._classes else _NUMBERS.get(name, "object")


def _is_native_class(node: ast.AST) -> bool:
    return isinstance(node, ast.ClassDef) and "native" in map(ast.unparse, node.decorator_list)


def hot_modules() -> dict[str, Path]:
    files = (file for file in PACKAGE.rglob("*.py") if _IMPORT.search(file.read_text("utf-8")))
    return {
        ".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts): file for file in files
    }


def build(module: str, source: Path, output: Path) -> None:
    with tempfile.TemporaryDirectory(dir=output.parent) as scratch:
        translated = Path(scratch, source.name)
        translated.write_text(_Translation(source.read_text("utf-8")).text(), "utf-8")
        cython = [sys.executable, "-c", _CYTHON, "-3", "-X", _DIRECTIVES, "--module-name", module]
        cython += ["-I", str(PACKAGE / "protocol"), "-o", "module.c", source.name]
        if os.environ.get("ANNOTATE"):
            cython.append("-a")
        subprocess.run(cython, cwd=scratch, check=True)
        if folder := os.environ.get("ANNOTATE"):
            Path(folder, f"{module}.c").write_bytes(Path(scratch, "module.c").read_bytes())
        headers = [f"-I{sysconfig.get_path('include')}", f"-I{np.get_include()}"]
        command = ["cc", *_FLAGS.split(), *headers, "module.c", "-o", output.name]
        subprocess.run(command, cwd=scratch, check=True)
        Path(scratch, output.name).replace(output)


def main() -> None:
    folder: Path = _FINDER["FOLDER"]
    folder.mkdir(exist_ok=True)
    wanted = {
        folder / _FINDER["file_name"](name): (name, file) for name, file in hot_modules().items()
    }
    for stale in set(folder.glob("*.so")) - set(wanted):
        stale.unlink()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        jobs = [pool.submit(build, *job, file) for file, job in wanted.items() if not file.exists()]
    for job in jobs:
        job.result()


if __name__ == "__main__":
    main()
