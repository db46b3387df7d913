"""Check that no Python file of the source touches a private member that another declares."""

import ast
import sys
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1] / "pings_py"
# The standard library's public names that have an underscore.
_PUBLIC = {"_exit", "_make", "_fields", "_replace", "_asdict"}


def reached_for(source: str) -> list[str]:
    declared, reached = set(_PUBLIC), set()
    for node in ast.walk(ast.parse(source)):
        match node:
            case (
                ast.FunctionDef(name)
                | ast.Name(name, ast.Store())
                | ast.Attribute(ast.Name("self"), name, ast.Store())
            ):
                declared.add(name)
            case ast.Attribute(ast.Name("self" | "cls") | ast.Call(ast.Name("super"))):
                pass
            case ast.Attribute(attr=name):
                reached.add(name)
            case ast.ImportFrom(names=names):
                reached.update(alias.name for alias in names)
    return sorted(name for name in reached - declared if name[0] == "_" and name[-2:] != "__")


if __name__ == "__main__":
    faults = (
        f"{file.relative_to(PACKAGE)} reaches for {name}"
        for file in sorted(PACKAGE.rglob("*.py"))
        for name in reached_for(file.read_text("utf-8"))
    )
    sys.exit("\n".join(faults) or None)
