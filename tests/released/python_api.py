"""Python's public API as griffe reads it from the source, wherever each name is defined."""

import json
from pathlib import Path

import griffe

import pings_py
from tests.released.python_names import DUNDERS, MADE_BY_USERS

ENUMS = ["AiMode", "Condition", "Falloff", "PrePhysics", "Relation", "Response", "WakeReason"]
# What the boot code of an installed addon calls.
BOOT = {
    "bridge.child": ["main"],
    "bridge.embedded": ["Host"],
    "bridge.probe": ["main"],
    "export.request": ["main", "settle"],
}
_CONSTRUCTED = MADE_BY_USERS | {"Host"}


def read_source(folder=Path(pings_py.__file__).parent):
    """A griffe module that has only the public names, each under the path that users import."""
    package = griffe.load(folder, resolve_aliases=True, allow_inspection=False)
    api = griffe.Module("pings_py")
    for path, names in _public_names(package).items():
        module = api
        for part in filter(None, path.split(".")):
            module = module.members.get(part) or _add(module, griffe.Module(part))
        members = _members_at(package, path)
        for name in filter(members.__contains__, names):
            _add(module, _outline(name, members[name]))
    return api


def dump(api):
    """The JSON value that `load` reads back."""
    return json.loads(api.as_json())


def load(file):
    return griffe.Module.from_json(file.read_text(encoding="utf-8"))


def breakages(released, now):
    return [_describe(each) for each in griffe.find_breaking_changes(released, now)]


def _describe(breakage):
    changed = breakage.old_value or breakage.new_value
    parameter = f"({changed.name})" if isinstance(changed, griffe.Parameter) else ""
    return f"{breakage.obj.path}{parameter}: {breakage.kind.value}"


def _public_names(package):
    return BOOT | {
        "": [*map(str, package.exports), "__version__"],
        "testing": [*map(str, package["testing"].exports)],
        "lab": [*map(str, package["lab"].exports)] if "lab" in package.members else [],
        "core.enums": ENUMS,
        "bridge.godot_types": [
            name for name in _members_at(package, "bridge.godot_types") if name[0] != "_"
        ],
    }


def _members_at(package, path):
    """Without those that come from other packages, or from nowhere."""
    try:
        module = package[path] if path else package
    except KeyError:
        return {}
    return {name: each for name, each in module.members.items() if each.kind != griffe.Kind.ALIAS}


def _outline(name, source):
    """A copy with inherited members as its own. python_names.py holds the defaults' values."""
    if source.is_class:
        outline = griffe.Class(name, lineno=1)
        special = {*DUNDERS, "__init__"} if name in _CONSTRUCTED else DUNDERS
        for key, member in sorted(source.all_members.items()):
            if key[0] != "_" or key in special:
                _add(outline, _outline(key, member))
        return outline
    if source.is_function:
        parameters = (
            griffe.Parameter(each.name, kind=each.kind, default=None if each.required else "...")
            for each in source.parameters
        )
        return griffe.Function(name, lineno=1, parameters=griffe.Parameters(*parameters))
    return griffe.Attribute(name, lineno=1)


def _add(parent, member):
    parent.set_member(member.name, member)
    return member
