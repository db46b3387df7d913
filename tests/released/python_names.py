"""What griffe can't read from the source: defaults, enums' values, setters, options and the shell.

Each name has a description, or for something that is called, the list of its parameters.
"""

import dataclasses
import enum
import importlib
import inspect
import re
import tomllib
import typing

import pings_py
from pings_py import lab, testing
from pings_py.api.ping import defaults_of
from pings_py.bridge import godot_types
from pings_py.cli.files import ADDON, source_project
from pings_py.cli.main import _parser

# Users get the other classes from a `World` or a `Recording`.
MADE_BY_USERS = {"World", "Ping", "Component", "Memory", "BoxOccluder", "Locality", "Spy"}
MADE_BY_USERS |= {"Mind", "Sense", "Stage", "ViewZone", "Recording", "Level", *vars(godot_types)}
DUNDERS = ("__call__", "__iter__", "__str__")


def python_names():
    things = {
        f"{module.__name__}.{name}": getattr(module, name)
        for module in (pings_py, testing, lab)
        for name in module.__all__
    }
    things |= {
        f"{godot_types.__name__}.{name}": kind
        for name, kind in vars(godot_types).items()
        if inspect.isclass(kind) and kind.__module__.endswith(".godot_types")
    }
    things["(a signal)"] = type(pings_py.Ping().ended)
    attached = pings_py.World().add_anchor().attach(pings_py.Component())

    names = {"pings_py.__version__": type(pings_py.__version__).__name__}
    names["(an attached component).remove"] = _parameters(attached.remove)
    for name, thing in things.items():
        names |= _of_class(name, thing) if inspect.isclass(thing) else {name: _parameters(thing)}
    return names | _of_packaging() | _of_command_line("pings", _parser()) | _of_environment()


def _of_class(name, kind):
    if issubclass(kind, enum.Enum):
        values = {f"{name}.{key}": f"= {each.value}" for key, each in kind.__members__.items()}
        return {name: kind.__base__.__name__} | values
    names = {name: _parameters(kind) if kind.__name__ in MADE_BY_USERS else "class"}
    for base in kind.__mro__[1:-1]:
        if not base.__name__.startswith("_"):
            names[f"{name} is a {base.__name__}"] = "base"
    if pings_py.Ping in kind.__mro__[1:]:
        names |= {f"{name}().{key}": f"= {_text(each)}" for key, each in defaults_of(kind).items()}
    for base in reversed(kind.__mro__):
        if base.__module__.startswith("pings_py"):
            names |= {f"{name}.{key}": about for key, about in _members(base).items()}
    return names


def _members(kind):
    members = {}
    for name, member in vars(kind).items():
        if name[0] == "_" and name not in DUNDERS:
            continue
        if inspect.isfunction(member):
            members[name] = _parameters(member)[1:]
        is_setting = type(member).__name__ == "Setting"
        if is_setting or (isinstance(member, property) and member.fset):
            members[f"{name} can be assigned"] = "setter"
    return members


def _parameters(function):
    """As `name` or `name=default`, with a `*` before those that only go by keyword."""
    if inspect.isclass(function) and issubclass(function, list):
        return "class"
    if function is pings_py.Component:
        return []
    listed = []
    for name, each in inspect.signature(function).parameters.items():
        if each.kind in (each.KEYWORD_ONLY, each.VAR_KEYWORD) and "*" not in listed:
            listed.append("*")
        if each.kind is each.VAR_KEYWORD:
            listed += [f"{option}=..." for option in _options(function, name)]
        elif each.kind is each.VAR_POSITIONAL:
            listed += ["*arguments=()", "*"]
        else:
            listed.append(name if each.default is each.empty else f"{name}={_text(each.default)}")
    return listed


def _is_record(value):
    return dataclasses.is_dataclass(value) and not inspect.isclass(value)


def _text(default):
    """With no mention of the module that a class is defined in, or of a field that it may gain."""
    if isinstance(default, tuple) and any(map(_is_record, default)):
        return f"({', '.join(map(_text, default))})"
    if _is_record(default):
        values = [(each, getattr(default, each.name)) for each in dataclasses.fields(default)]
        given = (f"{each.name}={value!r}" for each, value in values if value != each.default)
        return f"{type(default).__name__}({', '.join(given)})"
    return re.sub(r"<class '[\w.]*\.(\w+)'>", r"\1", repr(default))


def _options(function, name):
    function = function.__init__ if inspect.isclass(function) else function
    hint = inspect.get_annotations(function)[name]
    hint = eval(hint, function.__globals__) if isinstance(hint, str) else hint
    return [key for options in typing.get_args(hint) for key in inspect.get_annotations(options)]


def _of_packaging():
    project = tomllib.loads((source_project() / "pyproject.toml").read_text())["project"]
    names = {"distribution": project["name"]}
    names |= {f"script {name}": target for name, target in project["scripts"].items()}
    for plugin, module in project["entry-points"]["pytest11"].items():
        names[f"pytest plugin {plugin}"] = module
        for name, thing in vars(importlib.import_module(module)).items():
            if type(thing).__name__ == "FixtureFunctionDefinition":
                names[f"pytest fixture {name}"] = "fixture"
    return names


def _of_command_line(command, parser):
    """A command's own parameters are its positional arguments and its required flags."""
    names = {command: []}
    for action in parser._actions:
        if isinstance(action.choices, dict):
            for name, subparser in action.choices.items():
                names |= _of_command_line(f"{command} {name}", subparser)
            continue
        if action.required or not action.option_strings:
            place = f"argument {len(names[command]) + 1}"
            names[command].append(place if action.required else f"{place}={action.default}")
        count = 1 if action.nargs is None else action.nargs
        for flag in action.option_strings:
            names[f"{command} {flag}"] = f"takes {count}"
        for choice in action.choices or ():
            names[f"{command} {action.dest} {choice}"] = "choice"
    return names


def _of_environment():
    root = source_project()
    files = [*(root / ADDON).rglob("*.gd"), *(root / "pings_py/cli").rglob("*.py")]
    pattern = r'"(PINGS_(?!TAB_)[A-Z_]+|GODOT)"'  # The editor sets PINGS_TAB_* for its own games.
    found = {name for file in files for name in re.findall(pattern, file.read_text("utf-8"))}
    return {f"${name}": "variable" for name in sorted(found)}
