"""Brings a checked save of an older format up to the present one."""

from __future__ import annotations

from typing import Any

from .forms import Numbering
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
    return save | {"keys": list(keys), "log": log}
