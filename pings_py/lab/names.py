"""Finds the things of a world by node path, and says what is near a name that fits nothing."""

import difflib
from collections.abc import Collection, Mapping
from itertools import accumulate
from typing import Any

from ..api.minds.entries import MindEntry
from ..api.tables.anchors import AnchorEntry
from ..api.tables.host import Entry, Host
from ..protocol import checks
from ..protocol import commands as c
from ..protocol.columns import Columns
from ..protocol.lights import PutLights
from ..protocol.meshes import PutDoors
from ..protocol.minds import PutMinds

_TABLES: dict[str, type[Columns]] = {
    "lights": PutLights,
    "doors": PutDoors,
    "rooms": c.PutRooms,
    "portals": c.PutPortals,
    "minds": PutMinds,
    "anchors": c.PutAnchors,
}
_MOST_NAMED = 5


class Names:
    """What was added in Python goes by its name, after those of the anchors above it."""

    def __init__(
        self, host: Host, anchors: Mapping[int, str], rows: Mapping[str, Mapping[int, str]]
    ) -> None:
        """Both have node paths by id, and `rows` for each table."""
        self._host, self._anchors, self._rows = host, anchors, rows
        self._below: dict[str, list[tuple[str, Entry[Any]]]] = {}
        self._serials: list[int] = []
        """The registries' when `_below` was made. They change when anything is added."""

    def path_of(self, anchor: AnchorEntry) -> str:
        names = []
        for each in anchor.lineage():
            names.append(self._anchors.get(each.id, each.name))
            if each.id in self._anchors:
                break
        return "/".join(reversed(names)).removeprefix("./")

    def things(self, kind: type | tuple[type, ...]) -> list[tuple[str, Any]]:
        """With their paths."""
        return [(path, each.owner) for path, each in self._named() if isinstance(each.owner, kind)]

    def at_or_below(self, path: str, kind: type | tuple[type, ...]) -> dict[str, Any]:
        """By their own paths. Of two with one path, the older counts."""
        serials = [self._host.registries[put].serial for put in _TABLES.values()]
        if serials != self._serials:
            self._serials, self._below = serials, {}
            for own, entry in reversed(self._named()):
                for above in accumulate(own.split("/"), "{}/{}".format):
                    self._below.setdefault(above, []).append((own, entry))
        found = self._below.get(path, ())
        return {own: x.owner for own, x in found if x.id and isinstance(x.owner, kind)}

    def find(self, kind: type | tuple[type, ...], what: str, path: str) -> Any:
        """The one at a path, or else the only one below it."""
        found = self.at_or_below(checks.name("path", path), kind)
        if not found:
            raise unknown(what, path, dict(self.things(kind)))
        return found[the_one(what, path, found)]

    def _named(self) -> list[tuple[str, Entry[Any]]]:
        return [
            (self._rows.get(table, {}).get(entry.id) or self._name_of(entry), entry)
            for table, put in _TABLES.items()
            for entry in self._host.entries(put)
        ]

    def _name_of(self, entry: Entry[Any]) -> str:
        if isinstance(entry, AnchorEntry):
            return self.path_of(entry)
        if isinstance(entry, MindEntry):
            return self.path_of(entry.actor()) + "/Mind"
        return str(entry.fixed.get("name", ""))


def the_one(what: str, path: str, found: Collection[str]) -> str:
    """Of some paths at or below one."""
    if path not in found and len(found) > 1:
        raise ValueError(f"{path!r} has more than one {what}; name one of {listed(found)}")
    return path if path in found else next(iter(found))


def unknown(what: str, name: str, known: Collection[str]) -> ValueError:
    """The error for a name that isn't among the known ones."""
    lacks, known = f"the level has no {what} {name!r:.200}", [each for each in known if each]
    if not known:
        return ValueError(f"{lacks}, nor any other")
    wanted = name[:200].lower()
    near = [each for each in known if wanted in each.lower()]
    if near := near or difflib.get_close_matches(name[:200], known, 3):
        return ValueError(f"{lacks}; did you mean {listed(near, ' or ')}?")
    return ValueError(f"{lacks}; it has {listed(known)}")


def listed(names: Collection[str], between: str = ", ") -> str:
    more = f" ({len(names) - _MOST_NAMED:,} more)" * (len(names) > _MOST_NAMED)
    return between.join(map(repr, sorted(names)[:_MOST_NAMED])) + more
