"""The save format, version 2. docs/saving.md describes it."""

from enum import IntEnum
from typing import Any, TypeAlias

import numpy as np

from ...protocol import checks, saved
from ...protocol.clock import MAX_TIME
from ...protocol.columns import Columns
from ...protocol.commands import Emit
from ...protocol.constants import FLOAT32_OVERFLOW
from ...protocol.enums import Response
from ...protocol.field import Field, added_fields, fields_of
from ..codec import codec_of
from . import forms
from .forms import (
    FLAG,
    FLOAT,
    INT,
    TEXT,
    Form,
    Numbering,
    SaveError,
    by_name,
    check_places,
    checked,
    list_of,
    number,
    record,
    repeating,
    usually,
    whole,
)
from .values import VALUE, Reference

NAME = "pings-save"
VERSION = 2
LOG_COLUMNS = ("ping", "responder", "response", "first_time", "last_time", "count")
RECORDS = forms.RECORDS
"""Whole once this module has declared the format."""
Save: TypeAlias = dict[str, Any]

_PAIRINGS = ("acknowledged", "closed", "served", "watched")
_COUNT = whole(*saved.COUNT)
_POINT = checked(list_of(FLOAT), checks.point)
_SOURCE = {"source": VALUE, "source_number": usually(0, _COUNT)}
_BY_TYPE = {bool: FLAG, int: INT, float: FLOAT, str: TEXT, tuple: _POINT, list: _POINT}


def _member(kind: type[IntEnum], least: int = 0) -> Form:
    return checked(whole(least, max(kind)), lambda _, value: kind(value))


def _field(field: Field) -> Form:
    kind = type(field.default)
    form = _member(kind) if issubclass(kind, IntEnum) else checked(_BY_TYPE[kind], field.check)
    return form if field.name in ("position", "radius") else usually(field.default, form)


def _columns(kind: type[Columns]) -> dict[str, Form]:
    fields = {}
    for name, column in saved.saved_columns(kind).items():
        [default] = column.filled(1).tolist()
        form = _BY_TYPE[type(default)]
        if form is INT:
            limits = np.iinfo(column.dtype.name)
            form = whole(*column.within or (limits.min, limits.max))
        elif column.within:
            form = number(*column.within)
        fields[name] = form if column.is_required else usually(default, form)
    return fields


def _trail(place: str, numbers: list[float]) -> list[float]:
    if len(numbers) % 4 or not np.isfinite(numbers).all() or sorted(numbers[3::4]) != numbers[3::4]:
        raise ValueError(f"{place} must have x, y, z and the time of each mark, oldest first")
    return numbers


def _places(place: str, numbers: list[float]) -> list[float]:
    chances = numbers[3::5] + numbers[4::5]
    if len(numbers) % 5 or not (_are_singles(numbers) and all(0 <= x <= 1 for x in chances)):
        raise ValueError(f"{place} must have x, y, z and two chances from 0 to 1 for each place")
    return numbers


def _looks(place: str, numbers: list[float]) -> list[float]:
    times = numbers[::7]
    if len(numbers) % 7 or not (_are_singles(numbers) and all(0 <= x <= MAX_TIME for x in times)):
        raise ValueError(f"{place} must have a time, a position and a facing for each look")
    return numbers


def _are_singles(numbers: list[float]) -> bool:
    return all(abs(each) < FLOAT32_OVERFLOW for each in numbers)


_BUILT_IN = record(
    "save.pings.built_in", Emit, **{name: _field(each) for name, each in fields_of(Emit).items()}
)
_SCHEDULE = record(
    "save.pings.schedule",
    saved.SavedPings,
    **_columns(saved.SavedPings),
    echo=usually(0, _COUNT),
    trail=usually((), checked(list_of(FLOAT), _trail)),
    # To a host these are a type's own fields, but the core needs them back as columns.
    **{name: _field(each) for name, each in added_fields(Emit).items()},
)
_TRACE = record(
    "save.traces",
    saved.SavedTraces,
    memory=TEXT,
    **_SOURCE,
    position=_POINT,
    strength=FLOAT,
    awareness=number(*saved.SHARE),
    **_columns(saved.SavedTraces),
)
_WAITING = record(
    "save.waiting_rays",
    ping=_COUNT,
    listener=TEXT,
    urgency=usually(saved.PLAIN_URGENCY, number(1, 2 * saved.PLAIN_URGENCY)),
    waited=usually(0, _COUNT),
)
_CONTACT = record(
    "save.mind_traces.contacts",
    saved.SavedContacts,
    ping=_COUNT,
    listener=TEXT,
    **_columns(saved.SavedContacts),
)
_MIND_TRACE = record(
    "save.mind_traces",
    saved.SavedMindTraces,
    mind=VALUE,
    **_SOURCE,
    told_by=usually(None, VALUE),
    raised_by=by_name(number(*saved.AMOUNT)),
    contacts=usually([], list_of(_CONTACT)),
    **_columns(saved.SavedMindTraces),
)
_SEARCH = record(
    "save.searches",
    saved.SavedSearches,
    places=checked(list_of(FLOAT), _places),
    **_columns(saved.SavedSearches),
)
_STORED_NAMES = {name: each.stored_name for name, each in codec_of(saved.Restore).fields.items()}
_TABLES = {
    name: by_name(record(f"save.{_STORED_NAMES[name]}", kind, **_columns(kind)))
    for name, kind in saved.BY_ANCHOR.items()
}
_ADDED = {
    name: usually({}, _TABLES.pop(name))
    for name in list(_TABLES)
    if _STORED_NAMES[name] not in ("activators", "observers")
} | {name: usually(default, _BY_TYPE[type(default)]) for name, default in saved.VALUES.items()}
_ADDED["mind_traces"] = usually([], list_of(_MIND_TRACE))
_ADDED["searches"] = usually([], list_of(_SEARCH))
_ADDED["looks"] = usually({}, by_name(checked(list_of(FLOAT), _looks)))
# A game may keep keys of its own beside these, so one from a newer Pings would pass unnoticed.
# Whatever else a save comes to hold goes in `added_state`.
_PARTS = {
    "time": whole(0, MAX_TIME),
    "turns": by_name(whole(-1, 1 << 60)),
    "waiting_rays": list_of(_WAITING),
    "chance": record(
        "save.chance", seed=INT, pings=_COUNT, responders=_COUNT, dice=by_name(whole(*saved.DICE))
    ),
    "traces": list_of(_TRACE),
    **_TABLES,
    "added_state": usually({}, record("save.added_state", saved.Restore, **_ADDED)),
}


def _save(name: str, key: Form, in_pings: dict[str, Form], **parts: Form) -> Form:
    ping = record(
        f"{name}.pings",
        type=TEXT,
        declared_as=usually("", TEXT),
        **_SOURCE,
        has_source=usually(False, FLAG),
        placed=usually(True, FLAG),
        is_2d=usually(False, FLAG),
        built_in=_BUILT_IN,
        own=by_name(VALUE),
        schedule=_SCHEDULE,
        **dict.fromkeys(_PAIRINGS[:-1], list_of(key)),
        watched=usually([], list_of(key)),
        **in_pings,
    )
    return record(name, saved.Restore, True, pings=list_of(ping), **parts, **_PARTS)


_RESPONSE = _member(Response, least=1)
_ENTRY_1 = record(
    "save_1.pings.log",
    responder=TEXT,
    response=_RESPONSE,
    first_time=FLOAT,
    last_time=FLOAT,
    count=_COUNT,
)
_SAVE_1 = _save("save_1", TEXT, {"log": list_of(_ENTRY_1)})
_TIMES = repeating("save.log.times", FLOAT)
# A list for each field takes far less memory in Godot than a record for each answer.
_LOG = record(
    "save.log",
    ping=list_of(_COUNT),
    responder=list_of(_COUNT),
    response=list_of(_RESPONSE),
    first_time=_TIMES,
    last_time=_TIMES,
    count=list_of(_COUNT),
)
_SAVE = _save("save", _COUNT, {}, keys=list_of(TEXT), log=_LOG)


def write(save: Save) -> dict[str, Any]:
    return {"format": NAME, "version": VERSION, **_SAVE.write(save | {"added_state": save})}


def read(data: Any) -> Save:
    """Raises SaveError, and nothing else, for whatever is not a whole save."""
    if type(data) is not dict or type(data.get("format")) is not str or data["format"] != NAME:
        raise SaveError("the data is not a Pings save: pass what save_state returned")
    version = whole(1, 1 << 30).read("save.version", data.get("version"))
    if version > VERSION:
        raise SaveError(f"the save has format version {version}; update Pings to load it")
    save = _read_version_1(data) if version == 1 else _SAVE.read("save", data)
    pings, keys, log = save["pings"], save["keys"], save["log"]
    if len(set(map(len, log.values()))) > 1:
        raise SaveError("the lists of save.log differ in length")
    paired = (key for ping in pings for name in _PAIRINGS for key in ping[name])
    check_places("save.waiting_rays", (ray["ping"] for ray in save["waiting_rays"]), pings, "ping")
    check_places("save.log", log["ping"], pings, "ping")
    check_places("save.log", log["responder"], keys, "key")
    check_places("save.pings", paired, keys, "key")
    traces = save["added_state"]["mind_traces"]
    sensed = (contact["ping"] for trace in traces for contact in trace["contacts"])
    check_places("save.added_state.mind_traces", sensed, pings, "ping")
    return {**save, **save["added_state"]}


def _read_version_1(data: Any) -> Save:
    """It has a log in each ping, spells out every key, and tells sources apart only by key."""
    save: Save = _SAVE_1.read("save", data)
    keys, sources, answers = Numbering(), Numbering({None: 0}), []
    for place, ping in enumerate(save["pings"]):
        answers += [x | {"ping": place, "responder": keys[x["responder"]]} for x in ping.pop("log")]
        for name in _PAIRINGS:
            ping[name] = [keys[key] for key in ping[name]]
    for holder in (*save["pings"], *save["traces"]):
        if isinstance(holder["source"], Reference):
            holder["source_number"] = sources[holder["source"]]
    log = {name: [answer[name] for answer in answers] for name in LOG_COLUMNS}
    return save | {"keys": list(keys), "log": log}
