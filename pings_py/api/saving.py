"""`World.save_state` and `World.load_state`: the host's half of a save."""

from __future__ import annotations

import contextlib
import dataclasses
import enum
import sys
from typing import Any

import numpy as np

from ..formats.saves import format as save_format
from ..formats.saves.directory import Directory
from ..formats.saves.gathering import gather
from ..formats.saves.restoring import admission_time, restore_command
from ..formats.saves.values import Reference, is_savable, map_leaves
from ..protocol.clock import to_seconds
from ..protocol.ids import INDEX_MASK, NO_ID
from .anchor import Anchor
from .emission import Admission, Life
from .live_pings import LivePings
from .memory import Memory, Trace, announce, signals_of_noticed, tell_percepts
from .ping import BUILT_IN_FIELDS, Acknowledgement, Ping, default_of, own_fields
from .responder import Responder
from .saved_types import declaration_of, find_types

# Tells the key of an attached object from that of an anchor.
_ATTACHED = "responder "
_ANSWER = ("response", "first_time", "last_time", "count")


class _Gone(Anchor):
    """Stands for one source that was removed before the save, or that the load can't find."""

    def __init__(self) -> None:
        self._id, self._name = NO_ID, "source"


class _Keys:
    def __init__(self, live: LivePings) -> None:
        host = self._host = live.host
        if host.calls_running:
            raise RuntimeError(
                "a game can't be saved or loaded from a responder; wait for the step"
            )
        live.take_in_threads()
        live.flush()
        tell_percepts(host)
        anchors = {each._id: each._key for each in host.anchors.things if each and each._key}
        responders = [each for each in host.responders.things if each]
        names = {each._id: (each._key or each._name, each._key is not None) for each in responders}
        self.directory = Directory(host.engine.state.scene.entities, anchors, names)
        self._attached = {id(each._who): each._id for each in responders}
        self._sources: dict[int, object] = {}
        self.memories = {
            each._id: each._who for each in responders if isinstance(each._who, Memory)
        }

    def refer(self, value: object) -> object:
        if isinstance(value, Anchor):
            keys = self.directory.anchor_keys
            return Reference(keys[value._id]) if value._id and value._host is self._host else None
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

    def refer_to_source(self, source: object) -> dict[str, object]:
        """A source with no key is saved by the name of its class, so that loading reports it."""
        try:
            saved = self.refer(source)
        except TypeError:
            saved = Reference(type(source).__name__)
        return {"source": saved, "source_number": 0 if source is None else id(source)}

    def source_of(self, holder: dict[str, Any]) -> object:
        """One object for all the pings and traces that had one, since memories go by identity."""
        source, number = self.resolve(holder["source"]), holder["source_number"]
        return (
            self._sources.setdefault(number, _Gone() if source is None else source)
            if number
            else source
        )

    def resolve(self, value: object) -> object:
        if not isinstance(value, Reference):
            return sys.intern(value) if isinstance(value, str) else value
        if value.key.startswith(_ATTACHED):
            responder = self.responder(value.key.removeprefix(_ATTACHED))
            return responder and responder._who
        anchor = self.directory.anchor(value.key)
        return self._host.anchors.things[anchor & INDEX_MASK] if anchor else None

    def responder(self, key: str) -> Responder | None:
        responder = self.directory.responder(key)
        return self._host.responders.things[responder & INDEX_MASK] if responder else None

    def serials(self) -> dict[str, int]:
        host = self._host
        return {"ping_serial": host.live.serial, "responder_serial": host.responders.serial}


def save_state(live: LivePings) -> dict[str, Any]:
    keys = _Keys(live)
    traces: list[dict[str, Any]] = [
        {"id": trace._id, "memory": memory_id, **keys.refer_to_source(trace._source)}
        | {name: getattr(trace, name) for name in ("position", "strength", "awareness")}
        for memory_id, memory in keys.memories.items()
        for trace in memory._traces.values()
    ]
    traces.sort(key=lambda trace: trace["id"])
    pings = [_describe(life, keys) for life in live.lives.values()]
    facts = {"pings": pings, "log": _describe_log(live), "traces": traces, **keys.serials()}
    return save_format.write(gather(live.host.engine.state, keys.directory, facts))


def _describe(life: Life, keys: _Keys) -> dict[str, Any]:
    ping, own = life.ping, {}
    for name, value in own_fields(ping).items():
        try:
            own[name] = map_leaves(value, keys.refer)
        except TypeError as error:
            raise TypeError(f"{type(ping).__name__}.{name} can't be saved: {error}") from None
    return {
        "id": life.id,
        "type": type(ping).__name__,
        "declared_as": declaration_of(type(ping)),
        **keys.refer_to_source(life.given_source),
        "built_in": {name: getattr(ping, name) for name in BUILT_IN_FIELDS},
        "own": own,
    }


def _describe_log(live: LivePings) -> dict[str, list[Any]]:
    log: dict[str, list[Any]] = {name: [] for name in ("ping", "responder", *_ANSWER)}
    for place, life in enumerate(live.lives.values()):
        for responder, entry in life.log.by_responder.items():
            if responder._id:
                log["ping"].append(place)
                log["responder"].append(responder._id)
                for name in _ANSWER:
                    log[name].append(getattr(entry, name))
    return log


def load_state(live: LivePings, data: object) -> list[str]:
    host, save, keys = live.host, save_format.read(data), _Keys(live)
    types = find_types(save["pings"], host.type_ids)
    pings = [_remake(saved, kind, keys) for saved, kind in zip(save["pings"], types, strict=True)]

    replaced = list(live.lives.values())
    host.now = live.admission.time = save["time"]
    made = [
        ping and _adopt(live, ping, saved, keys)
        for ping, saved in zip(pings, save["pings"], strict=True)
    ]
    _restore_log(save, pings, keys)
    old_traces = [trace for memory in keys.memories.values() for trace in memory._traces.values()]
    for memory in keys.memories.values():
        memory.clear()
    signals = signals_of_noticed(old_traces, "forgotten")
    traces = [_remember(saved, keys) for saved in save["traces"]]
    signals += signals_of_noticed(filter(None, traces), "noticed")
    host.flush()
    facts = {"pings": made, "traces": [trace and trace._id for trace in traces], **keys.serials()}
    host.tell(restore_command(host.engine.state, save, keys.directory, facts))
    try:
        live.cancel(replaced)
    finally:
        announce(host, signals)
        host.raise_failures()
    return list(keys.directory.missing)


def _remake(saved: dict[str, Any], kind: type[Ping] | None, keys: _Keys) -> Ping | None:
    if kind is None:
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
    life = ping._life = Life(live, ping, keys.source_of(saved), placed=saved["placed"])
    ping._has_own_position = True
    row = live.register(life)
    ping._has_own_position, life.echo = False, saved["schedule"]["echo"]
    if (admitted := admission_time(saved)) is not None:
        life.admission = Admission(admitted)
    return {"id": life.id, "type": row["type"], "source": row.get("source", NO_ID), "space": 0}


def _restore_log(save: save_format.Save, pings: list[Ping | None], keys: _Keys) -> None:
    columns = (save["log"][name] for name in ("ping", "responder", *_ANSWER))
    for place, key, *answer in zip(*columns, strict=True):
        if (ping := pings[place]) and (responder := keys.responder(save["keys"][key])):
            assert isinstance(ping._life, Life)
            ping._life.log.by_responder[responder] = Acknowledgement(responder._who, *answer)


def _remember(saved: dict[str, Any], keys: _Keys) -> Trace | None:
    responder, source = keys.responder(saved["memory"]), keys.source_of(saved)
    if not (responder and isinstance(memory := responder._who, Memory)):
        return None
    if id(source) in memory._traces:  # Format 1 doesn't tell removed sources apart.
        source = _Gone()
    memory._host = responder._listener._host
    trace = memory._traces[id(source)] = Trace(memory, source)
    trace.position, trace.strength = saved["position"], saved["strength"]
    trace._awareness, trace._is_noticed = saved["awareness"], saved["was_noticed"]
    trace._sensed_at = to_seconds(saved["sensed_at"])
    memory._host.traces.register(trace)
    return trace
