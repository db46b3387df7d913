"""What a host needs to load a save, and the one command that puts it into the core."""

from collections.abc import Collection, Sequence
from typing import Any

from ...core.state.state import State
from ...core.tables.pings import Phase
from ...core.tables.table import Table
from ...protocol import saved
from ...protocol.clock import to_ticks
from ...protocol.enums import Pairing
from ...protocol.ids import NO_ID
from .directory import Directory
from .format import Save
from .minds import looks_to_load, traces_to_load

# An id that the core doesn't know counts as a source that is gone.
_GONE = -1


def admission_time(ping: dict[str, Any]) -> int | None:
    """Of the step that admitted a saved ping, or None if none has yet."""
    if ping["schedule"]["phase"] == Phase.ARRIVING:
        return None
    return int(ping["schedule"]["start"]) - to_ticks(ping["built_in"]["delay"])


def likeliest_types(
    fields: Collection[str], types: Sequence[tuple[Collection[str], bool]], must_fit: bool = False
) -> list[int]:
    """Of types that fit a saved ping's name, each as its own fields and whether the game uses it.

    The ping's own `fields` decide, and then use. Returns the places of those that are left.
    """
    fitting = [place for place, (own, _) in enumerate(types) if set(own) == set(fields)]
    left = fitting if fitting or must_fit else list(range(len(types)))
    return [place for place in left if types[place][1]] or left


def restore_command(
    state: State, save: Save, directory: Directory, host: dict[str, Any]
) -> saved.Restore:
    """`host` has its counts of ids, and what it has made for each saved ping and trace, or None.

    For a ping that is its `id`, `type`, `source` and `space`; for a trace, its id.
    """
    rows, pairings, keys = [], [], save["keys"]
    finders = {
        Pairing.ACKNOWLEDGED: directory.responder,
        Pairing.CLOSED: directory.listener,
        Pairing.SERVED: directory.listener,
        Pairing.WATCHED: directory.listener,
    }
    for ping, made in zip(save["pings"], host["pings"], strict=True):
        if made is None:
            continue
        row = ping["built_in"] | ping["schedule"] | made
        row["placed"], row["is_2d"] = ping["placed"], ping["is_2d"]
        row["source"] = made["source"] or (_GONE if ping["has_source"] else NO_ID)
        rows.append(row)
        for kind, find in finders.items():
            others = (find(keys[key]) for key in ping[kind.name.lower()])
            pairings += [{"kind": kind, "ping": made["id"], "other": other} for other in others]
    for pair in save["waiting_rays"]:
        if made := host["pings"][pair["ping"]]:
            ends = {"ping": made["id"], "other": directory.listener(pair["listener"])}
            turn = {"urgency": pair["urgency"], "waited": pair["waited"]}
            pairings.append({"kind": Pairing.WAITING} | ends | turn)

    chance = save["chance"]
    dice = [{"id": directory.responder(key), "dice": each} for key, each in chance["dice"].items()]
    traces = (
        {"id": made, **{name: trace[name] for name in saved.saved_columns(saved.SavedTraces)}}
        for trace, made in zip(save["traces"], host["traces"], strict=True)
        if made
    )
    tables: dict[str, Any] = {
        name: kind.from_rows(_by_anchor(getattr(state.tables, name), save[name], directory))
        for name, kind in saved.BY_ANCHOR.items()
    }
    mind_traces, contacts = traces_to_load(save["mind_traces"], directory, host)
    return saved.Restore(
        time=save["time"],
        seed=chance["seed"],
        ping_dice_offset=chance["pings"] - host["ping_serial"],
        responder_dice_offset=chance["responders"] - host["responder_serial"],
        turns=save["turns"],
        pings=saved.SavedPings.from_rows(rows),
        pairings=saved.SavedPairings.from_rows(each for each in pairings if each["other"] != NO_ID),
        responders=saved.SavedDice.from_rows(dice),
        traces=saved.SavedTraces.from_rows(traces),
        mind_traces=mind_traces,
        contacts=contacts,
        searches=saved.SavedSearches.from_rows(save["searches"]),
        looks=looks_to_load(save["looks"], directory),
        **tables,
        **{name: save[name] for name in saved.VALUES},
    )


def _by_anchor(table: Table, by_key: dict[str, Any], directory: Directory) -> list[dict[str, Any]]:
    rows = table.take(table.used_indices())
    id_of = dict(zip(rows.read("anchor").tolist(), rows.id.tolist(), strict=True))
    return [{"id": id_of.get(directory.anchor(key), NO_ID), **row} for key, row in by_key.items()]
