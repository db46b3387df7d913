"""The hot modules, and the C that Cython makes of each."""

import re
import runpy
import sys
from pathlib import Path

from tools.compiler import CompileError
from tools.compiler.declarations import Declarations
from tools.compiler.natives import ROOT, Module, module_named
from tools.compiler.translation import Translation
from tools.programs import run

# Importing it would import the whole engine, and with it the binaries that are to be replaced.
NAMES = runpy.run_path(str(ROOT / "pings_py/compiled/names.py"))
SHARED: str = NAMES["SHARED"]
_TYPES: Path = NAMES["TYPES"]
_CYTHON = [sys.executable, "-P", str(Path(__file__).with_name("run_cython.py"))]
_DIRECTIVES = "infer_types=True,auto_pickle=False,initializedcheck=False,wraparound=False"
_MENDS = {
    # Cython doubles the suffix of a declared method's value for failure.
    b"1LLLL": b"1LL",
    # On the stable ABI it finds a module's own names the slow way.
    b"    result = PyObject_GetAttr(__pyx_m, name);": (
        b"    if ((result = PyDict_GetItem(__pyx_mstate_global->__pyx_d, name)))"
        b" return Py_NewRef(result);\n    result = PyObject_GetAttr(__pyx_m, name);"
    ),
}
_VIEWS = set(re.findall(r"\[::1\] (\w+)$", _TYPES.read_text("utf-8"), re.MULTILINE))


def hot_modules() -> dict[str, Path]:
    modules: dict[str, Path] = NAMES["hot_modules"]()
    return modules


def files_for(name: str, source: Path | None) -> dict[str, str]:
    """All that Cython reads to make a module's C, by path. Only the shared one has no source."""
    if source is None:
        return {}
    path = name.replace(".", "/")  # Tracebacks name the file as Cython is given it.
    try:
        module = Module(name, source)
        translation = Translation(module, _VIEWS)
        files = {f"{path}.py": translation.text(), _TYPES.name: _TYPES.read_text("utf-8")}
        for each in (module, *map(module_named, translation.types.modules())):
            _declare(each, files)
    except (CompileError, SyntaxError) as error:
        raise CompileError(f"{path}.py: {error}") from error
    return files


def _declare(module: Module | None, files: dict[str, str]) -> None:
    if module and (path := f"{module.name.replace('.', '/')}.pxd") not in files:
        declarations = Declarations(module, _VIEWS)
        files[path] = declarations.text()
        for name in declarations.types.modules():
            _declare(module_named(name), files)


def write_c(module: str, files: dict[str, str], output: Path) -> None:
    """`output` lies in a folder of its own."""
    command = [*_CYTHON, "-3", "-X", _DIRECTIVES, "--module-name", module]
    if not files:
        run(*command, "--generate-shared", output.name, cwd=output.parent)
        return
    for path, text in files.items():
        (output.parent / path).parent.mkdir(parents=True, exist_ok=True)
        (output.parent / path).write_text(text, "utf-8")
    command += ["--shared", SHARED, "-I", ".", "-o", output.name, next(iter(files))]
    remarks = run(*command, cwd=output.parent).splitlines()
    if slow := [line for line in remarks if "Index should be typed" in line]:
        raise CompileError("\n".join(slow))
    code = output.read_bytes()
    for written, better in _MENDS.items():
        code = code.replace(written, better)
    output.write_bytes(code)
