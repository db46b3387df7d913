"""Who listens to what: the tables that hosts fill, which only change when a game's scene does."""

from dataclasses import dataclass, field

import numpy as np

from ...protocol import commands as c
from ...protocol.columns import Bools, Ints, column
from ...protocol.ids import INDEX_MASK
from ...protocol.noises import PutNoises
from .anchors import Anchors
from .meshes import Doors, Meshes, MeshLinks, Polygons
from .minds import Minds, Senses
from .sight import BodyPoints, Eyes, Visibles
from .table import JournaledTable, Table
from .tiles import Tiles


class Types(c.PutTypes, Table):
    def name_of(self, type_id: int) -> str:
        return str(self.name[type_id & INDEX_MASK])


class Listeners(c.PutListeners, Table):
    pass


class Members(c.PutMembers, Table):
    pass


class Responders(c.PutResponders, Table):
    dice: Ints = column(np.int64)
    """What it rolled with in the game that was loaded, or 0."""


class Handlers(c.PutHandlers, Table):
    asleep: Bools = column(bool, False)
    """Whether it is a sense of a mind that sleeps."""


class Forwards(c.PutForwards, Table):
    pass


class Noises(PutNoises, Table):
    pass


class Rooms(c.PutRooms, JournaledTable):
    pass


class Portals(c.PutPortals, JournaledTable):
    def open(self, rows: c.OpenPortals) -> None:
        self.amend(rows.id, self.openness, rows.openness)


@dataclass
class Entities:
    types: Types = field(default_factory=Types.empty)
    anchors: Anchors = field(default_factory=Anchors.empty)
    listeners: Listeners = field(default_factory=Listeners.empty)
    members: Members = field(default_factory=Members.empty)
    responders: Responders = field(default_factory=Responders.empty)
    handlers: Handlers = field(default_factory=Handlers.empty)
    forwards: Forwards = field(default_factory=Forwards.empty)
    rooms: Rooms = field(default_factory=Rooms.empty)
    portals: Portals = field(default_factory=Portals.empty)
    minds: Minds = field(default_factory=Minds.empty)
    senses: Senses = field(default_factory=Senses.empty)
    polygons: Polygons = field(default_factory=Polygons.empty)
    meshes: Meshes = field(default_factory=Meshes.empty)
    links: MeshLinks = field(default_factory=MeshLinks.empty)
    tiles: Tiles = field(default_factory=Tiles.empty)
    doors: Doors = field(default_factory=Doors.empty)
    eyes: Eyes = field(default_factory=Eyes.empty)
    visibles: Visibles = field(default_factory=Visibles.empty)
    body_points: BodyPoints = field(default_factory=BodyPoints.empty)
    noises: Noises = field(default_factory=Noises.empty)
