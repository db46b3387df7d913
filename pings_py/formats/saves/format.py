"""The save format, version 2. docs/saving.md describes it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, TypeAlias

from ...protocol import checks
from ...protocol.clock import FOREVER, MAX_TIME
from ...protocol.enums import Falloff, Response
from .forms import (
    FLAG,
    FLOAT,
    TEXT,
    Form,
    SaveError,
    by_name,
    checked,
    columns,
    list_of,
    record,
    repeating,
    usually,
    whole,
)
from .migration import from_version_1
from .values import VALUE

NAME = "pings-save"
VERSION = 2
Save: TypeAlias = dict[str, Any]
TRACE_STATE = ("peak", "sensed_at", "revised_after", "was_noticed")
"""The fields of a saved trace that the core holds."""

_PAIRINGS = ("acknowledged", "closed", "served")
_COUNT = whole(0, 1 << 48)
_TIME = whole(-MAX_TIME, 2 * MAX_TIME)
_MASK = checked(_COUNT, checks.mask)
_POINT = checked(list_of(FLOAT), checks.point)
_SHARE = checked(FLOAT, checks.share)
_DICE = whole(-(1 << 48), 1 << 48)
_SOURCE = {"source": VALUE, "source_number": usually(0, _COUNT)}
_RESPONSE = checked(whole(1, max(Response)), lambda _, number: Response(number))

# The defaults belong to the format: they stay, whatever becomes of those of Ping.
_BUILT_IN = record(
    position=_POINT,
    radius=checked(FLOAT, checks.radius),
    falloff=usually(
        Falloff.LINEAR, checked(whole(0, max(Falloff)), lambda _, number: Falloff(number))
    ),
    delay=usually(0.0, checked(FLOAT, checks.seconds)),
    duration=usually(0.0, checked(FLOAT, checks.seconds_or_forever)),
    interval=usually(0.0, checked(FLOAT, checks.seconds_or_forever)),
    follows_source=usually(False, FLAG),
    category=usually("default", checked(TEXT, checks.name)),
    priority=usually(0, whole(-(2**31) + 1, 2**31 - 1)),
    merges=usually(False, FLAG),
    layers=usually(1, _MASK),
    team=usually("", TEXT),
    occluded=usually(False, FLAG),
    wall_mask=usually(1, _MASK),
    through_portals=usually(False, FLAG),
)
_SCHEDULE = record(
    phase=whole(0, 3),
    count=_COUNT,
    start=_TIME,
    span=whole(0, FOREVER),
    due=whole(-MAX_TIME, 2**63 - 1),
    queued_at=usually(0, _TIME),
    place_in_line=_COUNT,
    dice=_DICE,
    echo=usually(0, _COUNT),
)
_TRACE = record(
    memory=TEXT,
    **_SOURCE,
    position=_POINT,
    strength=FLOAT,
    awareness=_SHARE,
    peak=_SHARE,
    sensed_at=_TIME,
    revised_after=usually(0, _TIME),
    was_noticed=FLAG,
)


def _ping(key: Form, **more: Form) -> Form:
    return record(
        type=TEXT,
        declared_as=usually("", TEXT),
        **_SOURCE,
        has_source=usually(False, FLAG),
        placed=usually(True, FLAG),
        is_2d=usually(False, FLAG),
        built_in=_BUILT_IN,
        own=by_name(VALUE),
        schedule=_SCHEDULE,
        **dict.fromkeys(_PAIRINGS, list_of(key)),
        **more,
    )


def _save(ping: Form, **more: Form) -> Form:
    return record(
        time=whole(0, MAX_TIME),
        pings=list_of(ping),
        **more,
        turns=by_name(whole(-1, 1 << 60)),
        waiting_rays=list_of(record(ping=_COUNT, listener=TEXT)),
        chance=record(
            seed=whole(-(2**63), 2**63 - 1), pings=_COUNT, responders=_COUNT, dice=by_name(_DICE)
        ),
        traces=list_of(_TRACE),
        activators=by_name(
            record(state=whole(0, 5), seen_at=_TIME, woken_until=whole(-MAX_TIME, 2**63 - 1))
        ),
        observers=by_name(record(centre=_POINT, last_position=_POINT, moved_at=_TIME)),
    )


_ENTRY_1 = record(
    responder=TEXT, response=_RESPONSE, first_time=FLOAT, last_time=FLOAT, count=_COUNT
)
_SAVE_1 = _save(_ping(TEXT, log=list_of(_ENTRY_1)))
_LOG = columns(
    ping=list_of(_COUNT),
    responder=list_of(_COUNT),
    response=list_of(_RESPONSE),
    first_time=repeating(FLOAT),
    last_time=repeating(FLOAT),
    count=list_of(_COUNT),
)
_SAVE = _save(_ping(_COUNT), keys=list_of(TEXT), log=_LOG)


def write(save: Save) -> dict[str, Any]:
    return {"format": NAME, "version": VERSION, **_SAVE.write(save)}


def read(data: Any) -> Save:
    """Raises SaveError, and nothing else, for whatever is not a whole save."""
    if type(data) is not dict or type(data.get("format")) is not str or data["format"] != NAME:
        raise SaveError("the data is not a Pings save: pass what save_state returned")
    version = whole(1, 1 << 30).read("save.version", data.get("version"))
    if version > VERSION:
        raise SaveError(f"the save has format version {version}; update Pings to load it")
    save: Save = (
        from_version_1(_SAVE_1.read("save", data)) if version == 1 else _SAVE.read("save", data)
    )
    pings, keys, log = save["pings"], save["keys"], save["log"]
    _check_places("waiting_rays", (pair["ping"] for pair in save["waiting_rays"]), pings, "ping")
    _check_places("log", log["ping"], pings, "ping")
    _check_places("log", log["responder"], keys, "key")
    _check_places(
        "pings", (key for ping in pings for name in _PAIRINGS for key in ping[name]), keys, "key"
    )
    return save


def _check_places(part: str, places: Iterable[int], items: list[Any], word: str) -> None:
    if max(places, default=-1) >= len(items):
        raise SaveError(f"save.{part} names a {word} that isn't there")
