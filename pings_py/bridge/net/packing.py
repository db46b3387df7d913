"""Packs entries into messages that every kind of peer can carry, and joins what it had to cut."""

from collections import defaultdict

from ...protocol.variant import WireError
from . import messages
from .messages import Entry, Part

# Under the usual MTU, since losing one fragment would lose a whole unreliable message.
_UNRELIABLE_BYTES = 1200
_RELIABLE_BYTES = 8192
_SMALLEST_PACKET = 8
_MOST_WAITING_BYTES = 32 << 20
_PART_HEAD = len(messages.write(Part(0, 0, b"")))


def pace_for(size: float, packets: float) -> dict[str, float]:
    """For the buffers of a WebSocket, which loses whatever doesn't fit. Others' are endless."""
    return {
        "message_bytes": min(_RELIABLE_BYTES, size / 4),
        # The other half is for the game's own RPCs. Godot tells only of the bytes in a buffer.
        "most_buffered": min(size / 2, packets * _SMALLEST_PACKET),
        "most_waiting": _MOST_WAITING_BYTES,
    }


class Packer:
    def __init__(self, message_bytes: int) -> None:
        self._message_bytes = message_bytes
        self._batches: dict[tuple[int, bool], list[bytes]] = defaultdict(list)

    def add(self, peer: int, entry: bytes, *, reliable: bool) -> None:
        if len(entry) > self._message_bytes:
            stride = self._message_bytes - _PART_HEAD
            for start in range(0, len(entry), stride):
                part = Part(len(entry), start, entry[start : start + stride])
                self.add(peer, messages.write(part), reliable=True)
            return
        limit = self._message_bytes if reliable else min(self._message_bytes, _UNRELIABLE_BYTES)
        batches = self._batches[peer, reliable]
        if batches and len(batches[-1]) + len(entry) <= limit:
            batches[-1] += entry
        else:
            batches.append(entry)

    def take(self) -> list[tuple[int, bool, bytes]]:
        """Each message, with its peer and whether it must arrive."""
        batches, self._batches = self._batches, defaultdict(list)
        return [(*key, message) for key, each in batches.items() for message in each]


class Joiner:
    """Of one peer's parts."""

    def __init__(self, most_bytes: float) -> None:
        self._most_bytes, self._begun = most_bytes, b""

    def join(self, part: Part) -> Entry | None:
        """The entry, once this is its last part. Raises WireError."""
        begun, self._begun = self._begun, b""
        if part.start not in (0, len(begun)):
            raise WireError("a part of an entry is out of place")
        data = begun[: part.start] + part.data
        if max(part.total, len(data)) > self._most_bytes:
            raise WireError(f"it takes more than the client_bytes of {self._most_bytes}")
        if len(data) < part.total:
            self._begun = data
            return None
        entries = messages.read(data)
        if len(entries) != 1 or isinstance(entries[0], Part):
            raise WireError("its parts don't make one entry")
        return entries[0]
