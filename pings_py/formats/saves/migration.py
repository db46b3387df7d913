"""Brings a checked save of an older format up to the present one."""

from __future__ import annotations

from typing import Any

from .numbering import Numbering
from .values import Reference

PAIRINGS = ("acknowledged", "closed", "served")


def from_version_1(save: dict[str, Any]) -> dict[str, Any]:
    """It has a log in each ping, spells out every key, and tells sources apart only by key."""
    keys, sources = Numbering(), Numbering({None: 0})
    names = ("ping", "responder", "response", "first_time", "last_time", "count")
    log: dict[str, list[Any]] = {name: [] for name in names}
    for place, ping in enumerate(save["pings"]):
        for entry in ping.pop("log"):
            entry["ping"], entry["responder"] = place, keys[entry["responder"]]
            for name in names:
                log[name].append(entry[name])
        for name in PAIRINGS:
            ping[name] = [keys[key] for key in ping[name]]
    for holder in (*save["pings"], *save["traces"]):
        if isinstance(holder["source"], Reference):
            holder["source_number"] = sources[holder["source"]]
    # A memory has one trace a source, so any more must be of others that were gone by then.
    remembered = set()
    for trace in save["traces"]:
        if trace["source"] is None or isinstance(trace["source"], Reference):
            if (trace["memory"], trace["source"]) in remembered:
                trace["source"], trace["source_number"] = None, sources[object()]
            else:
                remembered.add((trace["memory"], trace["source"]))
    return save | {"keys": list(keys), "log": log}
