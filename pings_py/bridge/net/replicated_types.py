"""The ping types that cross the network, which every peer must list alike."""

import hashlib
import math
from collections import Counter
from dataclasses import dataclass
from typing import Any

from ...protocol import checks
from ...protocol.commands import Emit
from ...protocol.field import fields_of
from ...protocol.variant import encode

_PROTOCOL = 2
# Whose side a ping is on, and where it stands in line, is not for a client to say.
_SERVERS_FIELDS = ("category", "priority", "team")
_PING_FIELDS = fields_of(Emit)


@dataclass(frozen=True)
class ReplicatedType:
    name: str
    key: str
    """Unlike the name, no other type's."""
    defaults: dict[str, Any]
    """Of every field but the position and the radius."""
    reliable: bool
    near_only: bool
    from_clients: bool

    def changes_in(self, fields: dict[str, Any]) -> dict[int, Any]:
        return {
            index: fields[name]
            for index, (name, default) in enumerate(self.defaults.items())
            if encode(fields[name]) != encode(default)
        }

    def read_changes(self, changes: dict[int, Any], *, is_from_client: bool) -> dict[str, Any]:
        """Raises ValueError or TypeError for a field that it lacks, or a value out of range."""
        names, fields = list(self.defaults), {}
        for index, value in changes.items():
            name = names[checks.whole("a field's number", index, 0, len(names) - 1)]
            if name in _PING_FIELDS:
                _PING_FIELDS[name].from_plain(value)
            if not (is_from_client and name in _SERVERS_FIELDS):
                fields[name] = value
        return fields


def fingerprint(types: list[ReplicatedType]) -> bytes:
    """By name, where that tells types apart: a server may keep its scripts in other files."""
    uses = Counter(each.name for each in types)
    described = [[each.name if uses[each.name] == 1 else each.key, each.defaults] for each in types]
    return hashlib.sha256(encode([_PROTOCOL, described])).digest()[:8]


def what_remains(fields: dict[str, Any], age: float) -> dict[str, Any]:
    """The timing of a replica that starts now, with the pulses left to a ping of this age."""
    if age <= 0:
        return fields | {"delay": -age + 0.0}
    interval, passed = fields["interval"], age
    if 0 < interval < math.inf:
        passed = math.ceil(age / interval) * interval
    return fields | {
        "delay": max(passed - age, 0.0),
        "duration": max(fields["duration"] - passed, 0.0),
    }
