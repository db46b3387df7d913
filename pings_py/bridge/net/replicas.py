"""Decides what becomes of the pings that peers have sent, as their sources come and go."""

import math
from dataclasses import dataclass
from typing import Any, TypedDict

from ...protocol.godot_types import Vector3
from .messages import Emit, Move
from .replicated_types import ReplicatedType, what_remains


class Source(TypedDict):
    """A node in the tree."""

    owner: int
    position: Vector3 | None


@dataclass
class Replica(Emit):
    """A peer's ping on this machine, with its changes by name."""

    sender: int
    seeks_source: bool = False
    """Whether it lasts, and so takes whichever node comes to its source's path."""
    lost_source: bool = False
    """Whether a step has found its source gone, after which it has at most one pulse to come."""
    orphan_start: float | None = None
    """The time of its first pulse, if it is endless but has ended here with its source."""


def key_of(sender: int, number: int) -> int:
    return sender << 32 | number


class Replicas:
    """Godot mirrors each replica by its key, so that they outlive the engine's process."""

    def __init__(
        self, types: list[ReplicatedType], mirrored: list[dict[str, Any]], *, is_server: bool
    ) -> None:
        self.orders: list[tuple[str, int, dict[str, Any]]] = []
        """For Godot: what to do, to which replica, and which of its members have changed."""
        self.client_radii: list[float] = []
        """By type. A game may change them at any time."""
        self.types, self.is_server = types, is_server
        self._by_sender: dict[int, dict[int, Replica]] = {}
        for each in mirrored:
            self._by_sender.setdefault(each["sender"], {})[each["number"]] = Replica(**each)

    def sent_by(self, peer: int) -> dict[int, Replica]:
        """By the sender's number."""
        return self._by_sender.get(peer, {})

    def find(self, key: int) -> Replica | None:
        sender, number = divmod(key, key_of(1, 0))
        return self.sent_by(sender).get(number)

    def emit(self, replica: Replica, source: Source | None) -> None:
        """Raises ValueError if the scene doesn't bear a client out."""
        self._check(replica, source, replica.position, replica.radius)
        fields = self._fields_of(replica)
        replica.seeks_source = bool(fields["duration"] or fields["delay"])
        self._by_sender.setdefault(replica.sender, {})[replica.number] = replica
        self._order("emit", replica, **vars(replica))

    def move(self, replica: Replica, move: Move, source: Source | None) -> None:
        if replica.orphan_start is None:  # An orphan is checked when it is emitted again.
            self._check(replica, source, move.position, move.radius)
        self._order("move", replica, position=move.position, radius=move.radius)

    def repath(self, replica: Replica, path: str) -> None:
        self._order("seek", replica, source=path)

    def stop(self, replica: Replica) -> None:
        if replica.orphan_start is not None or self._fields_of(replica)["delay"]:
            self.cancel(replica)
        else:  # A ping and its stop may arrive together, although the sender heard a pulse.
            self._order("cancel_after_pulse", replica, seeks_source=False)

    def cancel(self, replica: Replica) -> None:
        del self._by_sender[replica.sender][replica.number]
        if not self._by_sender[replica.sender]:
            del self._by_sender[replica.sender]
        self._order("cancel", replica)

    def note_endings(self, starts: dict[int, float]) -> None:
        """By key, the time of the first pulse of each that has ended in Godot."""
        for key, start in starts.items():
            if not (replica := self.find(key)):
                continue
            is_endless = self._fields_of(replica)["duration"] == math.inf
            if replica.seeks_source and replica.lost_source and is_endless:
                self._order("seek", replica, lost_source=False, orphan_start=start)
            else:
                self.cancel(replica)

    def find_sources(self, seekers: list[tuple[int, Source | None, bool]], now: float) -> None:
        """Each seeker has its key, the node at its path, and whether it ever had a source."""
        for key, source, had_source in seekers:
            if not (replica := self.find(key)):
                continue
            if source and (not self.is_server or source["owner"] == replica.sender):
                if replica.orphan_start is None:
                    self._order("attach", replica)
                else:
                    self._resume(replica, source, now - replica.orphan_start)
            elif source or (had_source and not replica.lost_source):
                # Another's node may yet be given to the sender, and no signal tells of that.
                self._order("seek", replica, lost_source=had_source)

    def _resume(self, orphan: Replica, source: Source, age: float) -> None:
        fields = self._fields_of(orphan)
        # It has been here before, and so has had its pulse at the age of 0.
        orphan.changes["delay"] = what_remains(fields, age or math.ulp(1.0))["delay"]
        orphan.orphan_start = None
        if fields["follows_source"] and source["position"] is not None:
            orphan.position = source["position"]
        try:
            self.emit(orphan, source)
        except ValueError:
            self.cancel(orphan)

    def _check(self, ping: Replica, source: Source | None, at: Vector3, radius: float) -> None:
        if not self.is_server:
            return
        most = self.client_radii[ping.type]
        if not source or source["owner"] != ping.sender:
            raise ValueError("it has no authority over the source of its ping")
        if (radius if ping.placed else math.inf) > most:
            raise ValueError(f"its ping reaches further than the client_radius of {most}")
        if ping.placed and source["position"] and math.dist(source["position"], at) > most:
            raise ValueError(f"its ping lies further from its source than {most}")

    def _fields_of(self, replica: Replica) -> dict[str, Any]:
        return self.types[replica.type].defaults | replica.changes

    def _order(self, verb: str, replica: Replica, /, **changed: Any) -> None:
        vars(replica).update(changed)
        self.orders.append((verb, key_of(replica.sender, replica.number), changed))
