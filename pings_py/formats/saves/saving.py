"""Puts a save together from the core's state and from what only the host knows."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...core.activation.tables import Activators, Observers
from ...core.senses.chance import ping_dice, responder_dice
from ...core.state.state import State
from ...protocol import checks
from ...protocol.columns import Bools, Columns, as_int64s
from ...protocol.commands import Emit
from ...protocol.field import added_fields
from ...protocol.ids import INDEX_BITS, INDEX_MASK, NO_ID
from ...protocol.saved import BY_ANCHOR, VALUES, SavedPings, SavedTraces, saved_columns
from .directory import Directory
from .format import write
from .forms import Numbering
from .minds import searches_to_save, traces_to_save
from .values import map_leaves

_OF_A_PING = (*saved_columns(SavedPings), *added_fields(Emit), "echo", "source", "placed", "is_2d")
_OF_A_TRACE = tuple(saved_columns(SavedTraces))


def write_save(
    state: State, directory: Directory, host: dict[str, Any], refer: Callable[[object], object]
) -> dict[str, Any]:
    """`host` has its counts of ids, and its `pings`, `log` and `traces` with what the core lacks.

    Its `source_number` is any number that stands for one source, even a freed one; 0 for none.
    `refer` turns the game's objects into `Reference`s, and may raise TypeError.
    """
    scene, keys, sources = state.scene, Numbering(), Numbering({0: 0})
    of_minds = host.get("mind_traces", [])
    for holder in (*host["pings"], *host["traces"], *of_minds):
        holder["source_number"] = sources[holder.get("source_number", 0)]
    for trace in host["traces"]:
        checks.point("the position of a trace", trace["position"])
    log = host["log"] | {
        "responder": [keys[directory.responder_keys[each]] for each in host["log"]["responder"]]
    }
    ids = [ping["id"] for ping in host["pings"]]
    rows = state.pings.take(np.array(ids, np.int64) & INDEX_MASK)
    rows.dice = ping_dice(scene, rows)
    rows.place_in_line = as_int64s(np.unique(rows.place_in_line, return_inverse=True)[1])
    responders = {key >> INDEX_BITS: name for key, name in directory.responder_keys.items()}
    listeners = {key >> INDEX_BITS: name for key, name in directory.listener_keys.items()}
    pairs = {"acknowledged": responders, "closed": listeners, "served": listeners}

    pings = []
    schedules = rows.to_rows(*_OF_A_PING, "watchers", "trail")
    for ping, row in zip(host["pings"], schedules, strict=True):
        saved = ping | {"schedule": row, "placed": row["placed"], "is_2d": row["is_2d"]}
        saved["own"] = _own_fields(ping, refer)
        saved["has_source"] = row["source"] != NO_ID
        for name, key_of in pairs.items():
            serials = getattr(scene, name).serials_with(ping["id"]).tolist()
            saved[name] = [keys[key_of[serial]] for serial in serials if serial in key_of]
        watchers = (directory.listener_keys.get(eyes) for eyes in row["watchers"])
        saved["watched"] = [keys[key] for key in watchers if key is not None]
        pings.append(saved)

    waiting, index_of = state.schedule.ray_queue.waiting, {key: at for at, key in enumerate(ids)}
    traces = state.traces.take(
        np.array([each["id"] for each in host["traces"]], np.int64) & INDEX_MASK
    )
    save = {
        "time": state.now,
        "pings": pings,
        "keys": list(keys),
        "log": log,
        "turns": {name: each.last_turn for name, each in state.schedule.hub.categories.items()},
        "waiting_rays": [
            pair | {"ping": index_of[pair["ping"]], "listener": listener}
            for pair in waiting.to_rows()
            if pair["ping"] in index_of
            and (listener := directory.listener_keys.get(pair["listener"])) is not None
        ],
        "chance": _chance(state, directory, host),
        "traces": [
            trace | row | {"memory": directory.responder_keys[trace["memory"]]}
            for trace, row in zip(host["traces"], traces.to_rows(*_OF_A_TRACE), strict=True)
        ],
        "mind_traces": traces_to_save(state, directory, of_minds, index_of),
        **searches_to_save(state, directory),
        **{name: _by_anchor(state, name, directory) for name in BY_ANCHOR},
        **{name: getattr(state, name) for name in VALUES},
    }
    return write(save)


def _own_fields(ping: dict[str, Any], refer: Callable[[object], object]) -> dict[str, Any]:
    own = {}
    for name, value in ping["own"].items():
        try:
            own[name] = map_leaves(value, refer)
        except TypeError as error:
            raise TypeError(f"{ping['type']}.{name} can't be saved: {error}") from None
    return own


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


def _by_anchor(state: State, name: str, directory: Directory) -> dict[str, Any]:
    table, kind, keys = getattr(state.tables, name), BY_ANCHOR[name], directory.anchor_keys
    rows = table.take(table.indices_by_age())
    changed = rows.keep(_differ_from_new(rows, state.now)).to_rows(*saved_columns(kind), "anchor")
    return {keys[row["anchor"]]: row for row in changed if row["anchor"] in keys}


def _differ_from_new(rows: Columns, now: int) -> Bools:
    if isinstance(rows, Observers):
        return rows.has_region
    differ, columns = np.zeros(rows.size, bool), saved_columns(type(rows))
    if isinstance(rows, Activators):
        # These two keep their values when they have ceased to matter.
        differ = rows.woken_until > now
        del columns["seen_at"], columns["woken_until"]
    for name, column in columns.items():
        differ[(rows.read(name) != column.blank).nonzero()[0]] = True
    return differ
