"""The reference pages: from the `##` comments, from the docstrings, and of the settings."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TypeAlias

import griffe

from pings_py.protocol import settings

from .gdscript import literal
from .schema import doc_of

# A member's signature and its doc.
Row: TypeAlias = tuple[str, str]

_HEAD = re.compile(r"^(?:class_name (\w+)\n)?extends (\w+)\n((?:##.*\n)*)", re.MULTILINE)
_DECLARATION = re.compile(
    r"^(?P<doc>(?:##.*\n)*)(?P<export>@export.*[ \n])?"
    r"(?P<code>(?:signal|var|const) (?P<name>\w+).*|func \w+\([\s\S]*?-> .*:|enum \w+)"
    r"(?P<values> \{[^}]*\})?",
    re.MULTILINE,
)
_GODOT_INTRO = """The same text is under F1 in the editor. `Pings` is the autoload, and
[settings.md](settings.md) has the project settings. A 2D node measures in pixels, has circles and
rectangles for spheres and boxes, and faces +X."""
_PYTHON_INTRO = """Import these from `pings_py`, or where it says so from `pings_py.testing` or
`pings_py.lab`. `Options`, `Signal` and `Encounter` need no import. A `Point` is a tuple of three
floats. A `key` is what a save knows the object by: see [saving.md](saving.md)."""
# Users meet these, but never import them.
_UNEXPORTED = ("api.responder.Options", "api.signal.Signal", "lab.routes.route.Encounter")
_MADE_BY_USERS = {"World", "Memory", "Mind", "BoxOccluder", "Spy", "Recording", "Level"}
_ABOUT_SETTINGS = """\
Godot reads these at start-up, from Project > Project Settings > Pings. A bad value logs an error
and the default is used, but with a bad transport or timeout the engine doesn't start. `World` takes
those that apply to it as arguments. Names in capitals are environment variables.
"""


def godot(addon: Path) -> str:
    files = [addon / "runtime/pings.gd", *sorted(addon.glob("runtime/ping[._]*gd"))]
    files += sorted(addon.glob("nodes/*.gd"), key=lambda file: file.name.replace("2d", "4d"))
    sections, rows_above = {}, list[Row]()
    for script in (file.read_text("utf-8") for file in files if file.suffix == ".gd"):
        head = _HEAD.search(script)
        assert head
        name, doc, rows = head[1] or "Pings", _markdown(head[3]), list(_script_rows(script))
        if name.endswith("2D"):
            twin = name.replace("2D", "3D")
            known = {code.replace("3D", "2D") for code, _ in rows_above}
            rows = [row for row in rows if row[0] not in known]
            doc = f"The 2D twin of `{twin}`, with the same members"
            doc += ", but for these defaults." if rows else "."
        sections[name] = [f"Extends `{head[2]}`. {doc}", *_table(rows)]
        rows_above = rows
    return _page("Godot reference", _GODOT_INTRO, sections)


def python(root: Path) -> str:
    package: Any = griffe.load(
        "pings_py", search_paths=[root], try_relative_path=False, resolve_aliases=True
    )
    paths = dict.fromkeys(["World", "Ping", *map(str, package.exports), *_UNEXPORTED])
    sections = {}
    for module in ("testing", "lab"):
        paths |= dict.fromkeys(f"{module}.{name}" for name in package[module].exports)
    for path in paths:
        thing = package[path]
        title = thing.name if path in _UNEXPORTED else path
        bases = getattr(thing, "bases", ())
        extends = [f"Extends `{base}`." for base in bases if str(base)[0] != "_"]
        about = [] if thing.is_class else [f"`{_signature(thing.name, thing)}`", ""]
        rows = _class_rows(thing, package) if thing.is_class else ()
        sections[title] = [*about, " ".join([*extends, _docstring(thing)]), *_table(rows)]
    return _page("Python reference", _PYTHON_INTRO, sections)


def settings_page() -> str:
    lines = ["# Settings", "", _ABOUT_SETTINGS, "| Name | Default | Values | Meaning |"]
    lines += ["|---|---|---|---|"]
    for name, each in settings.ALL.items():
        default = f"`{literal(each.default)}`".replace("&", "")
        if each.in_release is not None:
            default += f"; in release builds `{literal(each.in_release)}` (`.release`)"
        values = ", ".join(f"`{choice}`" for choice in each.choices or ())
        if each.least is not None:
            values = f"{each.least} to {each.most:,}"
        path = f"`{each.path}1` to `{each.numbered}`" if each.numbered else f"`{each.path}`"
        lines.append(f"| {path} | {default} | {values} | {doc_of(settings, name)} |")
    lines += [f"| `{name}` | | | {doc} |" for name, doc in settings.ENVIRONMENT.items()]
    return "\n".join(lines) + "\n"


def _page(title: str, intro: str, sections: dict[str, list[str]]) -> str:
    links = (f"[{name}](#{name.replace('.', '').lower()})" for name in sections)
    lines = [f"# {title}", "", intro, "", " · ".join(links)]
    for name, section in sections.items():
        lines += ["", f"## {name}", "", *section]
    return "\n".join(lines) + "\n"


def _table(rows: Iterable[Row]) -> list[str]:
    cells = ([f"`{code}`", " ".join(doc.split())] for code, doc in rows)
    lines = ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in cells]
    return ["", "| Member | Meaning |", "|---|---|", *lines] if lines else []


def _script_rows(script: str) -> Iterator[Row]:
    for found in _DECLARATION.finditer(script):
        code = " ".join(found["code"].split()).replace("( ", "(").replace(" )", ")").rstrip(":")
        # Of the names with an underscore, those that users override have a doc comment.
        if code.split()[1].startswith("_") and not found["doc"].startswith("## Override"):
            continue
        for name, setting in settings.ALL.items():
            code = code.replace(f"_Settings.read(_Settings.{name})", f"<setting {setting.path}>")
        is_read_only = f'read_only("{found["name"]}")' in script
        doc = _markdown(found["doc"]) + (" Read-only." if is_read_only else "")
        yield ("@export " if found["export"] else "") + code, doc
        values = re.findall(r"((?:\t##.*\n)*)\t(\w+.*?),(?: +(##.*))?\n", found["values"] or "")
        for above, value, beside in values:
            yield f"{code.split()[1]}.{value}", _markdown(above + beside)


def _markdown(comment: str) -> str:
    text = re.sub(r"(?m)^\t?## ?", "", comment).replace("[br][br]", "\n")
    text = re.sub(r"\[(?:member|method|signal|param|enum|constant)\s([\w.]+)\]", r"`\1`", text)
    text = re.sub(r"\[([A-Z]\w+)\]", r"`\1`", text)
    return re.sub(r"\[/?code\]", "`", text).strip()


def _class_rows(kind: Any, package: Any) -> Iterator[Row]:
    if kind.name in _MADE_BY_USERS:
        yield _signature(kind.name, kind["__init__"]), _docstring(kind["__init__"])
    for name, member in kind.members.items():
        if name.startswith("_") and name != "__call__":
            continue
        code = _signature(name, member) if member.is_function else _attribute(member, package)
        if "classmethod" in member.labels:
            code = f"classmethod {code}"
        is_read_only = "property" in member.labels and "writable" not in member.labels
        yield code, _docstring(member) + (" Read-only." if is_read_only else "")


def _attribute(member: Any, package: Any) -> str:
    kind, value = member.annotation, str(member.value)
    if setting := re.fullmatch(r"Setting\(checks\.(\w+)(?:\((\w+)\))?\)", value):
        return f"{member.name}: {setting[2] or package['protocol.checks'][setting[1]].returns}"
    if own := re.fullmatch(r"Setting\((_\w+)\)", value):
        return f"{member.name}: {member.module[own[1]].returns}".replace("checks.", "")
    if listed := re.fullmatch(r"Setting\(checked_(\w+)s\)", value):
        return f"{member.name}: tuple[{listed[1].title()}, ...]"
    if value.startswith("Signal("):
        return f"{member.name}: {value}"
    has_default = "class-attribute" in member.labels and not re.search(r"^_|field\(", value)
    typed = f"{member.name}: {kind}" if kind else str(member.name)
    return (f"{typed} = {value}" if has_default else typed).replace("checks.", "")


def _signature(name: str, function: Any) -> str:
    function = function.final_target if function.is_alias else function
    text = function.signature(name=name).replace("self, ", "").replace("(self)", "()")
    text = re.sub(r"settings\.(\w+)\.default", lambda it: repr(settings.ALL[it[1]].default), text)
    # A type variable reads best as its bound.
    return re.sub(r"\b(?:checks\.|_(?=[A-Z]))", "", text)


def _docstring(thing: Any) -> str:
    return str(thing.docstring.value) if thing.docstring else ""
