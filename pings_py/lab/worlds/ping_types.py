"""A level's ping types as Python classes, and its presets as their instances."""

import copy
import dataclasses
import keyword
from collections.abc import Mapping
from functools import partial
from typing import Any

from ...api.ping import Ping, defaults_of
from ...api.report import Report
from ...api.scent import Scent
from ...api.sight import Sight
from ...api.sound import Sound
from ...formats.levels.content import PingType
from ...protocol.checks import ORIGIN
from ...protocol.commands import Emit
from ...protocol.field import added_fields, fields_of

OURS: dict[str, type[Ping]] = {
    "Ping": Ping,
    "PingReport": Report,
    "PingScent": Scent,
    "PingSight": Sight,
    "PingSound": Sound,
}
_BUILT_IN = fields_of(Emit) | added_fields(Emit)
# With a class for each load, a type from one load would silently fit no sense of another.
_made: dict[tuple[object, ...], type[Ping]] = {}


def classes_of(types: Mapping[str, PingType]) -> dict[str, type[Ping]]:
    """By the same keys."""
    classes = dict(OURS)
    for key, described in types.items():
        if key not in classes:
            above = [classes[each] for each in described.parents] or [Ping]
            bases = tuple(x for x in above if not any(x in other.__mro__[1:] for other in above))
            likeness = key, bases, repr((described.built_in, described.own))
            if likeness not in _made:
                _made[likeness] = _make_class(described, bases)
            classes[key] = _made[likeness]
    return classes


def make_ping(kind: type[Ping], built_in: Mapping[str, Any], own: Mapping[str, Any]) -> Ping:
    fields = defaults_of(kind)
    given = {name: value for name, value in _as_fields(own).items() if name in fields}
    return kind(**_checked(built_in, fields) | copy.deepcopy(given))


def _make_class(described: PingType, bases: tuple[type[Ping], ...]) -> type[Ping]:
    inherited = {name: each for base in bases for name, each in defaults_of(base).items()}
    built_in = _checked(described.built_in, inherited)
    members = {name: value for name, value in built_in.items() if value != inherited[name]}
    own = _as_fields(described.own)
    for name, value in own.items():
        fresh = dataclasses.field(default_factory=partial(copy.deepcopy, value))
        members[name] = value if isinstance(value, bool | int | float | str | None) else fresh
    members |= {"__annotations__": dict.fromkeys(own, Any), "__module__": "pings_py.lab"}
    return type(described.name, bases, members)


def _checked(built_in: Mapping[str, Any], fields: Mapping[str, object]) -> dict[str, Any]:
    """Those that the type has. In Godot a position at the origin is none at all."""
    known = built_in.keys() & fields.keys() & _BUILT_IN.keys()
    values = {name: _BUILT_IN[name].from_plain(built_in[name]) for name in known}
    if values.get("position") == ORIGIN:
        del values["position"]
    return values


def _as_fields(own: Mapping[str, Any]) -> dict[str, Any]:
    """A name that Python has taken, such as `from`, gets an underscore."""
    return {
        name + "_" * (keyword.iskeyword(name) or hasattr(Ping, name)): value
        for name, value in own.items()
        if name.isidentifier()  # A dataclass makes code of its fields' names.
    }
