"""The save format, version 1. docs/saving.md describes it."""

from __future__ import annotations

from typing import Any, TypeAlias

from ..api import checks
from ..core.clock import FOREVER, MAX_TIME
from ..core.enums import Falloff, Response
from .forms import FLAG, FLOAT, TEXT, SaveError, by_name, checked, list_of, record, whole
from .values import VALUE

NAME = "pings-save"
VERSION = 1
Save: TypeAlias = dict[str, Any]

_COUNT = whole(0, 1 << 48)
_TIME = whole(-MAX_TIME, 2 * MAX_TIME)
_MASK = checked(_COUNT, checks.mask)
_POINT = checked(list_of(FLOAT), checks.point)
_SHARE = checked(FLOAT, checks.share)
_KEYS = list_of(TEXT)

_PING = record(
    type=TEXT,
    source=VALUE,
    has_source=FLAG,
    placed=FLAG,
    is_2d=FLAG,
    built_in=record(
        position=_POINT,
        radius=checked(FLOAT, checks.radius),
        falloff=checked(whole(0, max(Falloff)), lambda _, number: Falloff(number)),
        delay=checked(FLOAT, checks.seconds),
        duration=checked(FLOAT, checks.seconds_or_forever),
        interval=checked(FLOAT, checks.seconds_or_forever),
        follows_source=FLAG,
        category=checked(TEXT, checks.name),
        priority=whole(-(2**31) + 1, 2**31 - 1),
        merges=FLAG,
        layers=_MASK,
        team=TEXT,
        occluded=FLAG,
        wall_mask=_MASK,
        through_portals=FLAG,
    ),
    own=by_name(VALUE),
    schedule=record(
        phase=whole(0, 3),
        count=_COUNT,
        start=_TIME,
        span=whole(0, FOREVER),
        due=whole(-MAX_TIME, 2**63 - 1),
        queued_at=_TIME,
        place_in_line=_COUNT,
        dice=_COUNT,
        echo=_COUNT,
    ),
    log=list_of(
        record(
            responder=TEXT,
            response=checked(whole(1, max(Response)), lambda _, number: Response(number)),
            first_time=FLOAT,
            last_time=FLOAT,
            count=_COUNT,
        )
    ),
    acknowledged=_KEYS,
    closed=_KEYS,
    served=_KEYS,
)
_SAVE = record(
    time=whole(0, MAX_TIME),
    pings=list_of(_PING),
    turns=by_name(whole(-1, 1 << 60)),
    waiting_rays=list_of(record(ping=_COUNT, listener=TEXT)),
    chance=record(
        seed=whole(-(2**63), 2**63 - 1), pings=_COUNT, responders=_COUNT, dice=by_name(_COUNT)
    ),
    traces=list_of(
        record(
            memory=TEXT,
            source=VALUE,
            position=_POINT,
            strength=_SHARE,
            awareness=_SHARE,
            peak=_SHARE,
            sensed_at=_TIME,
            was_noticed=FLAG,
        )
    ),
    activators=by_name(
        record(state=whole(0, 5), seen_at=_TIME, woken_until=whole(-MAX_TIME, 2**63 - 1))
    ),
    observers=by_name(record(centre=_POINT, last_position=_POINT, moved_at=_TIME)),
)


def write(save: Save) -> dict[str, Any]:
    return {"format": NAME, "version": VERSION, **_SAVE.write(save)}


def read(data: Any) -> Save:
    """Raises SaveError, and nothing else, for whatever is not a whole save."""
    if type(data) is not dict or type(data.get("format")) is not str or data["format"] != NAME:
        raise SaveError("the data is not a Pings save: pass what save_state returned")
    version = whole(1, 1 << 30).read("save.version", data.get("version"))
    if version > VERSION:
        raise SaveError(f"the save has format version {version}; update Pings to load it")
    save: Save = _SAVE.read("save", data)
    if any(pair["ping"] >= len(save["pings"]) for pair in save["waiting_rays"]):
        raise SaveError("save.waiting_rays names a ping that isn't there")
    return save
