"""`World.save_state` and `World.load_state`: the host's half of a save."""

import contextlib
import enum
import sys
from typing import Any

import numpy as np

from ..formats.saves.directory import Directory
from ..formats.saves.format import LOG_COLUMNS, Save, read
from ..formats.saves.forms import SaveError
from ..formats.saves.loading import admission_time, restore_command
from ..formats.saves.saving import write_save
from ..formats.saves.values import Reference, is_savable, map_leaves
from ..protocol.ids import INDEX_MASK, NO_ID
from ..protocol.minds import TakeChanges
from .anchor import inner_source
from .memory import Announcements, Memory, TraceEntry, tell_percepts, traces_of
from .minds.saving import describe_traces, ids_for
from .ping import BUILT_IN_FIELDS, Acknowledgement, Ping, defaults_of, emission_of, own_fields
from .report import REPORT_CHECKS, Report
from .saved_types import declaration_of, find_types
from .tables.anchors import AnchorEntry
from .tables.listeners import ResponderEntry
from .tables.live_pings import Admission, LivePings, WorldEmission

# Tells the key of an attached object from that of an anchor.
_ATTACHED = "responder "


class _Gone(AnchorEntry):
    """Stands for one source that was removed before the save, or that the load can't find."""

    def __init__(self) -> None:
        self.id = NO_ID


class _Keys:
    def __init__(self, live: LivePings) -> None:
        host = live.host
        if host.calls_running:
            raise RuntimeError(
                "a game can't be saved or loaded from a responder; wait for the step"
            )
        live.take_in_threads()
        live.flush()
        if host.percepts:
            tell_percepts(host)
        self._anchors = host.registry(AnchorEntry).by_index
        self._responders = host.registry(ResponderEntry)
        self._live = live
        anchors = {each.id: each.key for each in self._anchors if each and each.key}
        responders = [each for each in self._responders.by_index if each]
        names = {each.id: (each.key or each.name, each.key is not None) for each in responders}
        self.directory = Directory(host.engine.state.scene.entities, anchors, names)
        self._attached = {id(each.owner): each.id for each in responders}
        self._sources: dict[int, object] = {}
        self.memories = {
            each.id: each.owner for each in responders if isinstance(each.owner, Memory)
        }

    def refer(self, value: object) -> object:
        if isinstance(anchor := inner_source(value), AnchorEntry):
            is_here = anchor.id and anchor.host is self._live.host
            return Reference(self.directory.anchor_keys[anchor.id]) if is_here else None
        if id(value) in self._attached:
            return Reference(_ATTACHED + self.directory.responder_keys[self._attached[id(value)]])
        if isinstance(value, (enum.Enum, np.generic)):
            plain = value.value if isinstance(value, enum.Enum) else value.item()
            return map_leaves(plain, self.refer)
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
        source, number = inner_source(self.resolve(holder["source"])), holder["source_number"]
        if not number:
            return source
        return self._sources.setdefault(number, _Gone() if source is None else source)

    def resolve(self, value: object) -> object:
        if not isinstance(value, Reference):
            return sys.intern(value) if isinstance(value, str) else value
        if value.key.startswith(_ATTACHED):
            responder = self.responder(value.key.removeprefix(_ATTACHED))
            return responder and responder.owner
        anchor = self.directory.anchor(value.key)
        return entry.owner if anchor and (entry := self._anchors[anchor & INDEX_MASK]) else None

    def responder(self, key: str) -> ResponderEntry | None:
        responder = self.directory.responder(key)
        return self._responders.by_index[responder & INDEX_MASK] if responder else None

    def serials(self) -> dict[str, int]:
        return {"ping_serial": self._live.ids.serial, "responder_serial": self._responders.serial}


def save_state(live: LivePings) -> dict[str, Any]:
    keys = _Keys(live)
    traces: list[dict[str, Any]] = [
        {"id": trace.id, "memory": memory_id, **keys.refer_to_source(trace.source)}
        | {name: getattr(trace.owner, name) for name in ("position", "strength", "awareness")}
        for memory_id, memory in keys.memories.items()
        for trace in traces_of(memory).values()
    ]
    traces.sort(key=lambda trace: trace["id"])
    pings = [_describe(emission, keys) for emission in live.emissions.values()]
    facts = {"pings": pings, "log": _describe_log(live), "traces": traces, **keys.serials()}
    facts["mind_traces"] = describe_traces(live.host.minds, keys.refer_to_source)
    return write_save(live.host.engine.state, keys.directory, facts, keys.refer)


def _describe(emission: WorldEmission, keys: _Keys) -> dict[str, Any]:
    ping, own = emission.ping, own_fields(emission.ping)
    if isinstance(ping, Report):  # These are sources, which may have no key.
        own |= {name: keys.refer_to_source(own[name])["source"] for name in ("about", "told_by")}
    return {
        "id": emission.id,
        "type": type(ping).__name__,
        "declared_as": declaration_of(type(ping)),
        **keys.refer_to_source(emission.given_source),
        "built_in": {name: getattr(ping, name) for name in BUILT_IN_FIELDS},
        "own": own,
    }


def _describe_log(live: LivePings) -> dict[str, list[Any]]:
    answers = [
        (place, responder.id, each.response, each.first_time, each.last_time, each.count)
        for place, emission in enumerate(live.emissions.values())
        for responder, each in emission.log.items()
        if responder.id
    ]
    return {name: [answer[at] for answer in answers] for at, name in enumerate(LOG_COLUMNS)}


def load_state(live: LivePings, data: object) -> list[str]:
    host, save, keys = live.host, read(data), _Keys(live)
    types = find_types(save["pings"], host.type_ids)
    pings = [_remake(saved, kind, keys) for saved, kind in zip(save["pings"], types, strict=True)]

    replaced = list(live.emissions.values())
    host.now = live.admission.time = save["time"]
    made = [
        ping and _adopt(live, ping, saved, keys)
        for ping, saved in zip(pings, save["pings"], strict=True)
    ]
    _restore_log(save, pings, keys)
    signals = Announcements(host)
    for memory in keys.memories.values():
        noticed = [trace for trace in traces_of(memory).values() if trace.is_noticed]
        memory.clear()
        for trace in noticed:
            signals.add(memory.forgotten, trace)
    host.recollected_at = host.now
    traces = [_remember(saved, keys, signals) for saved in save["traces"]]
    of_minds = [
        ids_for(
            host.minds,
            keys.resolve(each["mind"]),
            keys.source_of(each),
            keys.resolve(each["told_by"]),
        )
        for each in save["mind_traces"]
    ]
    host.flush()
    facts = {"pings": made, "traces": [trace and trace.id for trace in traces], **keys.serials()}
    facts["mind_traces"] = of_minds
    host.tell(restore_command(host.engine.state, save, keys.directory, facts))
    if host.minds.is_used:
        host.minds.take_in(host.tell(TakeChanges()))
    try:
        live.cancel(replaced)
    finally:
        signals.fire()
        host.minds.fire()
        host.raise_failures()
    return list(keys.directory.missing)


def _remake(saved: dict[str, Any], kind: type[Ping] | None, keys: _Keys) -> Ping | None:
    if kind is None:
        keys.directory.missing[saved["type"]] = None
        return None
    ping = object.__new__(kind)
    values = vars(ping)
    values |= defaults_of(kind)
    for name in saved["own"].keys() & values.keys() - set(BUILT_IN_FIELDS):
        value = map_leaves(saved["own"][name], keys.resolve)
        if isinstance(values[name], enum.Enum):
            with contextlib.suppress(ValueError, TypeError):
                value = type(values[name])(value)
        values[name] = value
    values |= saved["built_in"]
    for name, check in REPORT_CHECKS.items() if isinstance(ping, Report) else ():
        try:
            check(f"{name} of a saved report", values[name])
        except (TypeError, ValueError) as error:
            raise SaveError(str(error)) from None
    return ping


def _adopt(live: LivePings, ping: Ping, saved: dict[str, Any], keys: _Keys) -> dict[str, object]:
    emission = WorldEmission(live, ping, keys.source_of(saved), placed=saved["placed"])
    _, type_id, source_id, *_ = live.start(emission, keeps_position=True)
    emission.echo = saved["schedule"]["echo"]
    if (admitted := admission_time(saved)) is not None:
        emission.admission = Admission(admitted)
    return {"id": emission.id, "type": type_id, "source": source_id, "space": 0}


def _restore_log(save: Save, pings: list[Ping | None], keys: _Keys) -> None:
    for place, key, *answer in zip(*(save["log"][name] for name in LOG_COLUMNS), strict=True):
        if (ping := pings[place]) and (responder := keys.responder(save["keys"][key])):
            emission = emission_of(ping)
            assert isinstance(emission, WorldEmission)
            emission.log[responder] = Acknowledgement(responder.owner, *answer)


def _remember(saved: dict[str, Any], keys: _Keys, signals: Announcements) -> TraceEntry | None:
    responder, source = keys.responder(saved["memory"]), keys.source_of(saved)
    if not (responder and isinstance(memory := responder.owner, Memory)):
        return None
    if id(source) in traces_of(memory):  # Format 1 doesn't tell removed sources apart.
        source = _Gone()
    trace = TraceEntry(memory, source)
    trace.owner.position, trace.owner.strength = saved["position"], saved["strength"]
    trace.is_noticed, trace.sensed_at = saved["was_noticed"], saved["sensed_at"]
    trace.hold(saved["awareness"])
    if trace.is_noticed:
        signals.add(memory.noticed, trace)
    return trace
