"""Minds' traces and searches on their way into a save and out of one."""

from collections import defaultdict
from operator import itemgetter
from typing import Any

from ...core.state.state import State
from ...protocol.saved import SavedContacts, SavedLooks, SavedMindTraces, saved_columns
from .directory import Directory

_OF_A_TRACE = (*saved_columns(SavedMindTraces), "raised_by")


def traces_to_save(
    state: State, directory: Directory, described: list[dict[str, Any]], places: dict[int, int]
) -> list[dict[str, Any]]:
    """The host has `described` each trace's objects. `places` has each saved ping's, by its id."""
    if not described:
        return []
    held, objects = state.beliefs.held, {trace["id"]: trace for trace in described}
    contacts = defaultdict(list)
    for row in held.contacts.to_rows():
        if row["ping"] in places:
            listener = directory.listener_keys.get(row["listener"], "")
            contacts[row["trace"]].append(row | {"ping": places[row["ping"]], "listener": listener})
    return [
        row | objects[row["id"]] | {"contacts": contacts[row["id"]]}
        for row in held.traces.to_rows("id", *_OF_A_TRACE)
        if row["id"] in objects
    ]


def traces_to_load(
    saved: list[dict[str, Any]], directory: Directory, host: dict[str, Any]
) -> tuple[SavedMindTraces, SavedContacts]:
    """For each, the host's `mind_traces` has the ids of `mind`, `source` and `told_by`, or None."""
    traces, contacts = [], []
    for number, (trace, ids) in enumerate(zip(saved, host.get("mind_traces", ()), strict=False), 1):
        if not ids:
            continue
        traces.append({"id": number, **ids, **{name: trace[name] for name in _OF_A_TRACE}})
        for contact in trace["contacts"]:
            if ping := host["pings"][contact["ping"]]:
                listener = directory.listener(contact["listener"]) if contact["listener"] else 0
                contacts.append(
                    contact | {"trace": number, "ping": ping["id"], "listener": listener}
                )
    return SavedMindTraces.from_rows(traces), SavedContacts.from_rows(contacts)


def searches_to_save(state: State, directory: Directory) -> dict[str, Any]:
    held = state.searches.held
    looks: dict[str, list[float]] = defaultdict(list)
    for row in held.looks.to_rows():
        if (key := directory.listener_keys.get(row["listener"])) is not None:
            looks[key] += [row["time"], *row["position"], *row["facing"]]
    return {"searches": list(held.searches.to_rows()), "looks": looks}


def looks_to_load(saved: dict[str, list[float]], directory: Directory) -> SavedLooks:
    rows = [
        {"time": int(numbers[at]), "listener": listener}
        | {"position": numbers[at + 1 : at + 4], "facing": numbers[at + 4 : at + 7]}
        for key, numbers in saved.items()
        if (listener := directory.listener(key))
        for at in range(0, len(numbers), 7)
    ]
    return SavedLooks.from_rows(sorted(rows, key=itemgetter("time")))
