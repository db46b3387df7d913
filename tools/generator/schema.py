"""What the writers of both languages ask of the schema."""

import ast
import dataclasses
import inspect
import re
import textwrap
from functools import cache
from itertools import pairwise
from typing import Any

from pings_py.protocol import commands
from pings_py.protocol.field import Field, fields_of


def chosen(command: type, only: str = "", but: str = "", of: str = "") -> list[Field]:
    """A command's fields. `only` and `but` are names, with spaces between; `of` is a subclass."""
    fields = fields_of(command, of)
    if of and not fields:
        raise SystemExit(f'{command.__name__} has no field with of="{of}"')
    if unknown := {*only.split(), *but.split()} - fields.keys():
        raise SystemExit(f"{command.__name__} has no field {', '.join(sorted(unknown))}")
    return [fields[name] for name in only.split() or fields if name not in but.split()]


def method_commands() -> dict[str, Any]:
    """The commands that are declared with `argument()`, by their methods' names."""
    return {
        re.sub(r"\B([A-Z])", r"_\1", name).lower(): command
        for name, command in vars(commands).items()
        if dataclasses.is_dataclass(command)
        and any("check" in each.metadata for each in dataclasses.fields(command))
    }


def doc_of(owner: Any, member: str = "", language: str = "") -> str:
    """The docstring of a class, or below a member of a class or module, for one language."""
    doc = _member_docs(owner).get(member, "") if member else owner.__doc__
    lines = (line.strip().removeprefix(f"{language}: ") for line in doc.strip().splitlines())
    return " ".join(line for line in lines if not line.startswith(("Godot: ", "Python: ")))


@cache
def _member_docs(owner: Any) -> dict[str, str]:
    tree: Any = ast.parse(textwrap.dedent(inspect.getsource(owner)))
    docs = {}
    for pair in pairwise(tree.body[0].body if isinstance(owner, type) else tree.body):
        match pair:
            case (
                ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)),
                ast.Expr(ast.Constant(str(doc))),
            ):
                docs[name] = doc
    return docs
