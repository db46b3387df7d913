"""The keys by which a save names anchors, listeners and responders."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ...core.tables.entities import Entities
from ...protocol.ids import INDEX_MASK, NO_ID


def _numbered(keys: Mapping[int, str]) -> dict[int, str]:
    """Things that share a key are told apart by the order in which they were made."""
    seen: Counter[str] = Counter()
    numbered = {}
    for thing in sorted(keys):
        seen[keys[thing]] += 1
        numbered[thing] = keys[thing] + (f"#{seen[keys[thing]]}" if seen[keys[thing]] > 1 else "")
    return numbered


class Directory:
    def __init__(
        self,
        entities: Entities,
        anchors: Mapping[int, str],
        responders: Mapping[int, Sequence[Any]],
    ) -> None:
        """By id: each anchor's key, and each responder's name with whether that is a key."""
        self.anchor_keys = _numbered(anchors)
        rows = entities.listeners.take(entities.listeners.used_indices())
        self.listener_keys = {
            listener: self.anchor_keys[anchor]
            for listener, anchor in zip(rows.id.tolist(), rows.anchor.tolist(), strict=True)
            if anchor in self.anchor_keys
        }
        # A responder is known by its listener and its name, or by a key that only it has.
        listener_of = entities.responders.read("listener").tolist()
        scoped = _numbered(
            {
                each: f"{self.listener_keys.get(listener_of[each & INDEX_MASK], '')}:{name}"
                for each, (name, _) in responders.items()
            }
        )
        uses = Counter(name for name, is_key in responders.values() if is_key)
        own = {
            each: name for each, (name, is_key) in responders.items() if is_key and uses[name] == 1
        }
        self.responder_keys = scoped | own

        self.missing: dict[str, None] = {}
        """The keys that were asked for in vain, in order."""
        self.anchor = self._finder(self.anchor_keys)
        self.listener = self._finder(self.listener_keys)
        self.responder = self._finder(scoped, own)

    def _finder(self, *keys_by_id: dict[int, str]) -> Callable[[str], int]:
        ids = {key: each for keys in keys_by_id for each, key in keys.items()}

        def find(key: str) -> int:
            if key not in ids:
                self.missing[key] = None
            return ids.get(key, NO_ID)

        return find
