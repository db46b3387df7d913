"""Which of the classes that are imported already a saved ping has."""

from __future__ import annotations

import dataclasses
from collections import defaultdict
from collections.abc import Collection
from typing import Any

from ..formats.saves.loading import likeliest_types
from .ping import BUILT_IN_FIELDS, Ping


def declaration_of(kind: type[Ping]) -> str:
    return f"{kind.__module__}:{kind.__qualname__}"


def find_types(
    pings: list[dict[str, Any]], used: Collection[type[Ping]]
) -> list[type[Ping] | None]:
    """None for a ping that fits no class, or several equally well."""
    by_name = defaultdict(list)
    imported: list[type[Ping]] = [Ping]
    for kind in imported:
        imported += kind.__subclasses__()
        by_name[kind.__name__].append(kind)
    searches = [(ping["type"], ping["declared_as"], frozenset(ping["own"])) for ping in pings]
    declarations = {declared_as for _, declared_as, _ in searches}

    def find(key: str, declared_as: str, own: frozenset[str]) -> type[Ping] | None:
        # In a save from Godot, the name may follow a file and outer classes.
        kinds = by_name[key.rpartition(":")[2].rpartition(".")[2]]
        # A class may have moved to another module, but not onto another class of the save.
        kinds = [kind for kind in kinds if declaration_of(kind) == declared_as] or [
            kind for kind in kinds if declaration_of(kind) not in declarations
        ]
        candidates = [(_own_names(kind), kind in used) for kind in kinds]
        kinds = [kinds[place] for place in likeliest_types(own, candidates)]
        # A class that has been declared again stands for its earlier selves.
        return kinds[-1] if len(set(map(declaration_of, kinds))) == 1 else None

    found = {search: find(*search) for search in set(searches)}
    return [found[search] for search in searches]


def _own_names(kind: type[Ping]) -> set[str]:
    return {field.name for field in dataclasses.fields(kind)}.difference(BUILT_IN_FIELDS)
