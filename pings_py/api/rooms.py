"""Rooms, and the portals through which sound passes between them."""

from __future__ import annotations

import numpy as np

from ..protocol import checks
from ..protocol.commands import PutPortals, PutRooms
from ..protocol.ids import NO_ID
from .setting import Setting
from .tables.host import Host, Record


def _size(field: str, value: object) -> checks.Point:
    if min(size := checks.point(field, value)) < 0:
        raise ValueError(f"{field} must be 0 or more along each axis, not {size}")
    return size


class Room:
    """A box. A point belongs to the smallest room round it. Made by `World.add_room`."""

    position = Setting(checks.point)
    """Its centre."""
    size = Setting(_size)

    def __init__(self, host: Host, **settings: object) -> None:
        Setting.fill(self, settings)
        self._record = _RoomRecord(host, self)

    def remove(self) -> None:
        """Its space, and its side of its portals, become part of the outside."""
        self._record.remove()

    def _setting_changed(self) -> None:
        self._record.changed()


class _RoomRecord(Record[Room]):
    put = PutRooms

    def row(self) -> dict[str, object]:
        x, y, z = np.diag(self.owner.size) / 2
        return {"centre": self.owner.position, "half_x": x, "half_y": y, "half_z": z}


def _room_record(self: Room) -> _RoomRecord:
    return self._record


class Portal:
    """An opening between two rooms, or a room and the outside. Made by `World.add_portal`."""

    position = Setting(checks.point)
    openness = Setting(checks.share)
    """From 0, shut, to 1, open. The loss lies that far from `shut_loss` towards `open_loss`."""
    open_loss = Setting(checks.share)
    shut_loss = Setting(checks.share)
    """The share of the signal that it takes. At 1 it is no way at all."""

    def __init__(self, host: Host, room_a: object, room_b: object, **settings: object) -> None:
        Setting.fill(self, settings)
        room_ids = _room_id(host, "room_a", room_a), _room_id(host, "room_b", room_b)
        if room_a is room_b:
            raise ValueError("room_a and room_b must differ")
        self._record = _PortalRecord(host, self)
        self._record.room_ids = room_ids

    def remove(self) -> None:
        self._record.remove()

    def _setting_changed(self) -> None:
        self._record.changed()


class _PortalRecord(Record[Portal]):
    put = PutPortals
    room_ids: tuple[int, int]

    def row(self) -> dict[str, object]:
        room_a, room_b = self.room_ids
        return {"room_a": room_a, "room_b": room_b, **Setting.values(self.owner)}


def _room_id(host: Host, field: str, room: object) -> int:
    if room is None:
        return NO_ID
    if not isinstance(room, Room):
        raise checks.wrong_type(field, "a Room, or None for the outside", room)
    record = _room_record(room)
    if record.host is not host or not record.id:
        raise ValueError(f"{field} has been removed, or belongs to another world")
    return record.id
