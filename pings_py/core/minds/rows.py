"""Traces as columns: for hosts to read, and for saves and snapshots to hold."""

import numpy as np

from ...protocol.columns import wrap
from ...protocol.mind_replies import TraceChanges, TraceStates
from ...protocol.saved import SavedContacts, SavedMindTraces
from ...protocol.typed import (
    Int,
    flags,
    float32s,
    float64s,
    int32s,
    int64s,
    native,
    new_flags,
    new_float64s,
    new_int32s,
    new_int64s,
    new_points,
)
from .trace import Change, Contact, Mind, Trace

# The saved columns that are attributes of the same name.
_OF_A_TRACE = tuple(SavedMindTraces.declared.keys() - {"mind", "position", "velocity", "raised_by"})
_OF_A_CONTACT = tuple(SavedContacts.declared.keys() - {"trace", "leads"})


@native
def states_of(traces: list[Trace], now: Int) -> TraceStates:
    size = len(traces)
    columns = {
        "id": new_int64s(size),
        "mind": new_int64s(size),
        "source": new_int64s(size),
        "awareness": new_float64s(size),
        "position": new_points(size),
        "velocity": new_points(size),
        "strength": new_float64s(size),
        "sensed_at": new_int64s(size),
        "told_by": new_int64s(size),
        "is_noticed": new_flags(size),
    }
    rows: TraceStates = wrap(TraceStates, size, columns)
    ids, mind, source = int64s(rows.id), int64s(rows.mind), int64s(rows.source)
    awareness, strength = float64s(rows.awareness), float64s(rows.strength)
    position, velocity = float32s(rows.position), float32s(rows.velocity)
    sensed_at, told_by = int64s(rows.sensed_at), int64s(rows.told_by)
    is_noticed = flags(rows.is_noticed)
    for row in range(size):
        trace: Trace = traces[row]
        ids[row], mind[row], source[row] = trace.id, trace.mind.id, trace.source
        awareness[row], strength[row] = trace.awareness(now), trace.strength
        position[3 * row], position[3 * row + 1], position[3 * row + 2] = trace.x, trace.y, trace.z
        velocity[3 * row], velocity[3 * row + 1] = trace.speed_x, trace.speed_y
        velocity[3 * row + 2] = trace.speed_z
        sensed_at[row], told_by[row] = trace.sensed_at, trace.told_by
        is_noticed[row] = trace.is_noticed
    return rows


@native
def changes_of(changes: list[Change], now: Int) -> TraceChanges:
    size, traces = len(changes), []
    befores, afters = np.empty(size, object), np.empty(size, object)
    columns = {
        "time": new_int64s(size),
        "before": befores,
        "after": afters,
        "rank": new_int32s(size),
        "report_radius": new_float64s(size),
        "report_occluded": new_flags(size),
        "is_forgotten": new_flags(size),
    }
    rows: TraceChanges = wrap(TraceChanges, size, columns)
    time, rank, is_forgotten = int64s(rows.time), int32s(rows.rank), flags(rows.is_forgotten)
    radius, occluded = float64s(rows.report_radius), flags(rows.report_occluded)
    for row in range(size):
        change: Change = changes[row]
        traces.append(change.trace)
        befores[row], afters[row] = change.before.name, change.after.name
        time[row], rank[row] = change.time, change.after.rank
        radius[row] = change.after.report_radius if change.reports else 0.0
        occluded[row], is_forgotten[row] = change.after.report_occluded, change.is_forgotten
    columns.update(states_of(traces, now).arrays)
    return rows


def saved_traces(traces: list[Trace]) -> SavedMindTraces:
    states = states_of(traces, 0)
    return SavedMindTraces(
        **_attributes(traces, _OF_A_TRACE),
        mind=states.mind,
        position=states.position,
        velocity=states.velocity,
        raised_by=[dict(trace.raised_by) for trace in traces],
    )


def saved_contacts(traces: list[Trace], every: list[Contact]) -> SavedContacts:
    """Each trace's watched ones keep their order, in which their rates are summed."""
    contacts = [contact for trace in traces for contact in trace.watched.values()]
    contacts += [contact for contact in every if not (contact.rate or contact.trace.is_forgotten)]
    return SavedContacts(
        **_attributes(contacts, _OF_A_CONTACT),
        trace=[contact.trace.id for contact in contacts],
        leads=[contact.trace.leader is contact for contact in contacts],
    )


def read_traces(saved: SavedMindTraces, minds: dict[int, Mind]) -> dict[int, Trace]:
    """By id, without those whose mind is gone. They are in no stage yet."""
    traces = {}
    for row in saved.to_rows():
        mind = minds.get(row["mind"])
        if mind is None:
            continue
        source = 0 if row["source"] in mind.by_source else row["source"]
        trace = traces[row["id"]] = Trace(row["id"], mind, source, 0)
        for name in _OF_A_TRACE:
            setattr(trace, name, source if name == "source" else row[name])
        trace.x, trace.y, trace.z = row["position"]
        trace.speed_x, trace.speed_y, trace.speed_z = row["velocity"]
        trace.raised_by = dict(row["raised_by"])
    return traces


def read_contacts(saved: SavedContacts, traces: dict[int, Trace]) -> list[Contact]:
    contacts = []
    for row in saved.to_rows():
        trace = traces.get(row["trace"])
        if trace is None or row["ping"] in trace.mind.contacts:
            continue
        contact = trace.mind.contacts[row["ping"]] = Contact(trace, row["ping"], row["cause"])
        trace.watch(contact, row["rate"])
        for name in _OF_A_CONTACT:
            setattr(contact, name, row[name])
        if row["leads"] and contact.rate:
            trace.leader = contact
        contacts.append(contact)
    return contacts


def _attributes(things: list[Trace] | list[Contact], names: tuple[str, ...]) -> dict[str, object]:
    return {name: [getattr(thing, name) for thing in things] for name in sorted(names)}
