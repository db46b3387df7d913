"""Who listens to what: the tables that hosts fill, which only change when a game's scene does."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from ...protocol.columns import Ints, column
from ...protocol.commands import (
    PutForwards,
    PutHandlers,
    PutListeners,
    PutPortals,
    PutResponders,
    PutRooms,
    PutTypes,
)
from ...protocol.ids import INDEX_MASK
from .anchors import Anchors
from .journal import JournaledTable
from .table import Table


class Types(PutTypes, Table):
    def name_of(self, type_id: int) -> str:
        return str(self.name[type_id & INDEX_MASK])


class Listeners(PutListeners, Table):
    pass


class Responders(PutResponders, Table):
    dice: Ints = column(np.int64)
    """What it rolled with in the game that was loaded, or 0."""


class Handlers(PutHandlers, Table):
    pass


class Forwards(PutForwards, Table):
    pass


class Rooms(PutRooms, JournaledTable):
    pass


class Portals(PutPortals, JournaledTable):
    pass


@dataclass(slots=True)
class Entities:
    types: Types = field(default_factory=Types.empty)
    anchors: Anchors = field(default_factory=Anchors.empty)
    listeners: Listeners = field(default_factory=Listeners.empty)
    responders: Responders = field(default_factory=Responders.empty)
    handlers: Handlers = field(default_factory=Handlers.empty)
    forwards: Forwards = field(default_factory=Forwards.empty)
    rooms: Rooms = field(default_factory=Rooms.empty)
    portals: Portals = field(default_factory=Portals.empty)
