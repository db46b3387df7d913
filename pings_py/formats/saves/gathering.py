"""Puts a save together from the core's state and from what only the host knows."""

from __future__ import annotations

from typing import Any

import numpy as np

from ...core.senses.chance import ping_dice, responder_dice
from ...core.state.state import State
from ...protocol import checks
from ...protocol.columns import Columns
from ...protocol.ids import INDEX_BITS, INDEX_MASK, NO_ID
from .directory import Directory
from .format import TRACE_STATE, Save
from .numbering import Numbering

_SCHEDULE = ("phase", "count", "start", "span", "due", "queued_at", "place_in_line", "dice", "echo")


def gather(state: State, directory: Directory, host: dict[str, Any]) -> Save:
    """`host` has its counts of ids, and its `pings`, `log` and `traces` with what the core lacks.

    Its `source_number` is any number that stands for one source, even a freed one; 0 for none.
    """
    scene, keys, sources = state.scene, Numbering(), Numbering({0: 0})
    for holder in (*host["pings"], *host["traces"]):
        holder["source_number"] = sources[holder["source_number"]]
    for trace in host["traces"]:
        checks.point("the position of a trace", trace["position"])
    log = host["log"] | {
        "responder": [keys[directory.responder_keys[each]] for each in host["log"]["responder"]]
    }
    ids = [ping["id"] for ping in host["pings"]]
    rows = state.pings.take(np.array(ids, np.int64) & INDEX_MASK)
    rows.dice = ping_dice(scene, rows)
    rows.place_in_line = np.unique(rows.place_in_line, return_inverse=True)[1]
    responders = {key >> INDEX_BITS: name for key, name in directory.responder_keys.items()}
    listeners = {key >> INDEX_BITS: name for key, name in directory.listener_keys.items()}
    pairs = {"acknowledged": responders, "closed": listeners, "served": listeners}

    pings = []
    for ping, row in zip(
        host["pings"], _as_dicts(rows, *_SCHEDULE, "source", "placed", "is_2d"), strict=True
    ):
        saved = ping | {"schedule": row, "placed": row["placed"], "is_2d": row["is_2d"]}
        saved["has_source"] = row["source"] != NO_ID
        for name, key_of in pairs.items():
            serials = getattr(scene, name).serials_with(ping["id"]).tolist()
            saved[name] = [keys[key_of[serial]] for serial in serials if serial in key_of]
        pings.append(saved)

    waiting, index_of = state.schedule.ray_queue.waiting, {key: at for at, key in enumerate(ids)}
    traces = state.traces.take(np.array([each["id"] for each in host["traces"]], int) & INDEX_MASK)
    return {
        "time": state.now,
        "pings": pings,
        "keys": list(keys),
        "log": log,
        "turns": {name: each.last_turn for name, each in state.schedule.hub.categories.items()},
        "waiting_rays": [
            {"ping": index_of[ping], "listener": directory.listener_keys[listener]}
            for ping, listener in zip(waiting.ping.tolist(), waiting.listener.tolist(), strict=True)
            if ping in index_of and listener in directory.listener_keys
        ],
        "chance": _chance(state, directory, host),
        "traces": [
            trace | row | {"memory": directory.responder_keys[trace["memory"]]}
            for trace, row in zip(host["traces"], _as_dicts(traces, *TRACE_STATE), strict=True)
        ],
        **_activation(state, directory),
    }


def _chance(state: State, directory: Directory, host: dict[str, Any]) -> dict[str, Any]:
    scene, handlers = state.scene, state.scene.entities.handlers
    rolling = np.unique(handlers.responder[handlers.read("by_chance") & (handlers.id != NO_ID)])
    dice = zip(rolling.tolist(), responder_dice(scene, rolling).tolist(), strict=True)
    return {
        "seed": scene.seed,
        "pings": host["ping_serial"] + scene.dice_offsets[0],
        "responders": host["responder_serial"] + scene.dice_offsets[1],
        "dice": {directory.responder_keys[responder]: number for responder, number in dice},
    }


def _activation(state: State, directory: Directory) -> dict[str, Any]:
    """Only what differs from a new object."""
    activators = state.activators.take(state.activators.indices_by_age())
    activators = activators.keep((activators.state != 0) | (activators.woken_until > state.now))
    observers = state.observers.take(state.observers.indices_by_age())
    parts = {
        "activators": _as_dicts(activators, "anchor", "state", "seen_at", "woken_until"),
        "observers": _as_dicts(
            observers.keep(observers.has_region), "anchor", "centre", "last_position", "moved_at"
        ),
    }
    keys = directory.anchor_keys
    return {
        part: {keys[row["anchor"]]: row for row in rows if row["anchor"] in keys}
        for part, rows in parts.items()
    }


def _as_dicts(rows: Columns, *names: str) -> list[dict[str, Any]]:
    columns = [rows.read(name).tolist() for name in names]
    return [dict(zip(names, values, strict=True)) for values in zip(*columns, strict=True)]
