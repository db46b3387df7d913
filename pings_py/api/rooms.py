"""Rooms, and the portals through which sound passes between them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ..protocol import checks
from ..protocol.ids import NO_ID
from .setting import Setting

if TYPE_CHECKING:
    from .host import Host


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
        self._id = NO_ID
        self._host = host
        host.rooms.register(self)

    def remove(self) -> None:
        """Its space, and its side of its portals, become part of the outside."""
        self._host.rooms.unregister(self)

    def _setting_changed(self) -> None:
        self._host.rooms.changed(self)

    def _row(self) -> dict[str, object]:
        half_x, half_y, half_z = np.diag(self.size) / 2
        return {"centre": self.position, "half_x": half_x, "half_y": half_y, "half_z": half_z}


class Portal:
    """An opening between two rooms, or a room and the outside. Made by `World.add_portal`."""

    position = Setting(checks.point)
    openness = Setting(checks.share)
    """From 0, shut, to 1, open. The loss lies that far from `shut_loss` towards `open_loss`."""
    open_loss = Setting(checks.share)
    shut_loss = Setting(checks.share)
    """The share of the signal that it takes. At 1 it is no way at all."""

    def __init__(self, host: Host, room_a: Any, room_b: Any, **settings: object) -> None:
        Setting.fill(self, settings)
        for field, room in (("room_a", room_a), ("room_b", room_b)):
            if room is not None and not isinstance(room, Room):
                raise checks.wrong_type(field, "a Room, or None for the outside", room)
            if room and (room._host is not host or not room._id):
                raise ValueError(f"{field} has been removed, or belongs to another world")
        if room_a is room_b:
            raise ValueError("room_a and room_b must differ")
        self._id = NO_ID
        self._host = host
        self._room_ids = tuple(room._id if room else NO_ID for room in (room_a, room_b))
        host.portals.register(self)

    def remove(self) -> None:
        self._host.portals.unregister(self)

    def _setting_changed(self) -> None:
        self._host.portals.changed(self)

    def _row(self) -> dict[str, object]:
        return {"room_a": self._room_ids[0], "room_b": self._room_ids[1], **Setting.values(self)}
