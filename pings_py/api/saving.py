"""`World.save_state` and `World.load_state`: the host's half of a save."""

from __future__ import annotations

import contextlib
import dataclasses
import enum
import sys
from typing import Any

import numpy as np

from ..core.clock import to_seconds
from ..core.ids import NO_ID, SLOT_MASK
from ..saves import format as save_format
from ..saves.directory import Directory
from ..saves.gathering import gather
from ..saves.restoring import admission_time, restore_command
from ..saves.values import Reference, is_savable, map_leaves
from .anchor import Anchor
from .life import Admission, Life
from .live_pings import LivePings
from .memory import Memory, Trace
from .ping import BUILT_IN_FIELDS, Acknowledgement, Ping, default_of, own_fields
from .responder import Responder

# Tells the key of an attached object from that of an anchor.
_ATTACHED = "responder "


class _Keys:
    def __init__(self, live: LivePings) -> None:
        host = self._host = live.host
        if host.calls_running:
            raise RuntimeError(
                "a game can't be saved or loaded from a responder; wait for the step"
            )
        live.take_in_threads()
        live.flush()
        anchors = {each._id: each._key for each in host.anchors.things if each and each._key}
        responders = [each for each in host.responders.things if each]
        names = {each._id: (each._key or each._name, each._key is not None) for each in responders}
        self.directory = Directory(host.engine.state.scene.roster, anchors, names)
        self._attached = {id(each._who): each._id for each in responders}
        self.memories = {
            each._id: each._who for each in responders if isinstance(each._who, Memory)
        }

    def refer(self, value: object) -> object:
        if isinstance(value, Anchor):
            keys = self.directory.anchor_keys
            return Reference(keys[value._id]) if value._host is self._host and value._id else None
        if id(value) in self._attached:
            return Reference(_ATTACHED + self.directory.responder_keys[self._attached[id(value)]])
        if isinstance(value, (enum.Enum, np.generic)):
            return map_leaves(
                value.value if isinstance(value, enum.Enum) else value.item(), self.refer
            )
        if not is_savable(value):
            raise TypeError(
                f"a {type(value).__name__} is no plain value, anchor or attached object"
            )
        return value

    def refer_to_source(self, source: object) -> object:
        """A source with no key is saved by the name of its class, so that loading reports it."""
        try:
            return self.refer(source)
        except TypeError:
            return Reference(type(source).__name__)

    def resolve(self, value: object) -> object:
        if not isinstance(value, Reference):
            return sys.intern(value) if isinstance(value, str) else value
        if value.key.startswith(_ATTACHED):
            responder = self.responder(value.key.removeprefix(_ATTACHED))
            return responder and responder._who
        anchor = self.directory.anchor(value.key)
        return self._host.anchors.things[anchor & SLOT_MASK] if anchor else None

    def responder(self, key: str) -> Responder | None:
        responder = self.directory.responder(key)
        return self._host.responders.things[responder & SLOT_MASK] if responder else None

    def serials(self) -> dict[str, int]:
        host = self._host
        return {"ping_serial": host.live.serial, "responder_serial": host.responders.serial}


def save_state(live: LivePings) -> dict[str, Any]:
    keys = _Keys(live)
    traces: list[dict[str, Any]] = [
        {"id": trace._id, "memory": memory_id, "source": keys.refer_to_source(trace._source)}
        | {name: getattr(trace, name) for name in ("position", "strength", "awareness")}
        for memory_id, memory in keys.memories.items()
        for trace in memory._traces.values()
    ]
    traces.sort(key=lambda trace: trace["id"])
    pings = [_describe(life, keys) for life in live.lives.values()]
    facts = {"pings": pings, "traces": traces, **keys.serials()}
    return save_format.write(gather(live.host.engine.state, keys.directory, facts))


def _describe(life: Life, keys: _Keys) -> dict[str, Any]:
    ping, own = life.ping, {}
    for name, value in own_fields(ping).items():
        try:
            own[name] = map_leaves(value, keys.refer)
        except TypeError as error:
            raise TypeError(f"{type(ping).__name__}.{name} can't be saved: {error}") from None
    log = [
        {field.name: getattr(entry, field.name) for field in dataclasses.fields(entry)}
        | {"responder": responder._id}
        for responder, entry in life.log.by_responder.items()
    ]
    return {
        "id": life.id,
        "type": type(ping).__name__,
        "source": keys.refer_to_source(life.given_source),
        "built_in": {name: getattr(ping, name) for name in BUILT_IN_FIELDS},
        "own": own,
        "log": log,
    }


def load_state(live: LivePings, data: object) -> list[str]:
    host, save, keys = live.host, save_format.read(data), _Keys(live)
    types = _known_types(list(host.type_ids))
    pings = [_remake(saved, types, keys) for saved in save["pings"]]

    replaced = list(live.lives.values())
    host.now = live.admission.time = save["time"]
    made = [
        ping and _adopt(live, ping, saved, keys)
        for ping, saved in zip(pings, save["pings"], strict=True)
    ]
    for memory in keys.memories.values():
        memory.clear()
    traces = [_remember(saved, keys) for saved in save["traces"]]
    host.flush()
    facts = {"pings": made, "traces": traces, **keys.serials()}
    host.tell(restore_command(host.engine.state, save, keys.directory, facts))
    live.cancel(replaced)
    return list(keys.directory.missing)


def _known_types(used: list[type[Ping]]) -> dict[str, type[Ping]]:
    """By name, among the classes that are imported already. The world's own come first."""
    found: list[type[Ping]] = [Ping]
    for kind in found:
        found += kind.__subclasses__()
    return {kind.__name__: kind for kind in found + used}


def _remake(saved: dict[str, Any], types: dict[str, type[Ping]], keys: _Keys) -> Ping | None:
    if not (kind := types.get(saved["type"])):
        keys.directory.missing[saved["type"]] = None
        return None
    ping = object.__new__(kind)
    values = vars(ping)
    values |= {field.name: default_of(field) for field in dataclasses.fields(kind)}
    for name in saved["own"].keys() & values.keys() - set(BUILT_IN_FIELDS):
        value = map_leaves(saved["own"][name], keys.resolve)
        if isinstance(values[name], enum.Enum):
            with contextlib.suppress(ValueError, TypeError):
                value = type(values[name])(value)
        values[name] = value
    values |= saved["built_in"]
    return ping


def _adopt(live: LivePings, ping: Ping, saved: dict[str, Any], keys: _Keys) -> dict[str, object]:
    life = ping._life = Life(live, ping, keys.resolve(saved["source"]), placed=saved["placed"])
    ping._has_own_position = True
    row = live.register(life)
    ping._has_own_position, life.echo = False, saved["schedule"]["echo"]
    if (admitted := admission_time(saved)) is not None:
        life.admission = Admission(admitted)
    for entry in saved["log"]:
        if responder := keys.responder(entry["responder"]):
            life.log.by_responder[responder] = Acknowledgement(
                **entry | {"responder": responder._who}
            )
    return {"id": life.id, "type": row["type"], "source": row.get("source", NO_ID), "space": 0}


def _remember(saved: dict[str, Any], keys: _Keys) -> int | None:
    responder, source = keys.responder(saved["memory"]), keys.resolve(saved["source"])
    if not (responder and isinstance(memory := responder._who, Memory)):
        return None
    if (source is None and saved["source"] is not None) or id(source) in memory._traces:
        return None
    memory._host = responder._listener._host
    trace = memory._traces[id(source)] = Trace(memory, source)
    trace.position, trace.strength = saved["position"], saved["strength"]
    trace.awareness, trace.is_noticed = saved["awareness"], saved["was_noticed"]
    trace._sensed_at = to_seconds(saved["sensed_at"])
    memory._host.traces.register(trace)
    return trace._id
