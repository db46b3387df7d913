"""Colliders as Godot gathers them, and outlines as maps draw them. 2D lies in the plane z = 0."""

from dataclasses import dataclass, field

import numpy as np

from ...protocol.columns import Bools, Columns, Floats, Ints, Objects, column
from ...protocol.constants import ALL_LAYERS
from ...protocol.ids import NO_ID


class Bodies(Columns):
    """Bodies, areas and CSG trees. A map has a row for each of its layers and kinds of wall."""

    path: Objects = column(object, "")
    layers: Ints = column(np.int64, 1)
    wall: Ints = column(np.int32)
    """Bodies that have the same number, and the same share, are pieces of one wall."""
    transmission: Floats = column(np.float64)
    sight_transmission: Floats = column(np.float64)
    scent_transmission: Floats = column(np.float64)
    is_area: Bools = column(bool, False)
    is_2d: Bools = column(bool, False)
    space: Ints = column(np.int64)

    def shares(self) -> Floats:
        """By body and RaySense."""
        return np.stack([self.transmission, self.sight_transmission, self.scent_transmission], 1)


class Shapes(Columns):
    """Each is there once, however many pieces have it. `shapes.py` has the kinds."""

    kind: Objects = column(object, "")
    numbers: Objects = column(object, ())


class Pieces(Columns):
    """The shapes of bodies, placed by an origin and three axes."""

    body: Ints = column(np.int32)
    shape: Ints = column(np.int32)
    origin: Floats = column(np.float32, width=3)
    axis_x: Floats = column(np.float32, width=3)
    axis_y: Floats = column(np.float32, width=3)
    axis_z: Floats = column(np.float32, width=3)
    disabled: Bools = column(bool, False)


class Actors(Columns):
    """The nodes at which rays can end and that have ties, with the ids of their rows."""

    anchor: Ints = column(np.int64, NO_ID)
    listener: Ints = column(np.int64, NO_ID)
    light: Ints = column(np.int64, NO_ID)
    position: Floats = column(np.float32, width=3)


class Ties(Columns):
    """Runs of bodies that are related to an actor: no walls to it where they enclose it.

    They are in order, by actor and then by body.
    """

    actor: Ints = column(np.int32)
    first: Ints = column(np.int32)
    count: Ints = column(np.int32, 1)
    is_own: Bools = column(bool, False)
    """Then they are never in its way."""
    is_base: Bools = column(bool, False)
    """Then they are also its own where its `position` lies on them, as on a base or a hinge."""


@dataclass(slots=True)
class Colliders:
    bodies: Bodies = field(default_factory=Bodies)
    shapes: Shapes = field(default_factory=Shapes)
    pieces: Pieces = field(default_factory=Pieces)
    actors: Actors = field(default_factory=Actors)
    ties: Ties = field(default_factory=Ties)

    def check(self) -> None:
        """Raises ValueError for a row that names another which isn't there."""
        for name, rows, named in (
            ("body", self.pieces.read("body"), self.bodies),
            ("shape", self.pieces.read("shape"), self.shapes),
            ("actor", self.ties.read("actor"), self.actors),
            ("body", self.ties.read("first") + self.ties.read("count") - 1, self.bodies),
        ):
            if ((rows < 0) | (rows >= named.size)).any():
                raise ValueError(f"a collider names a {name} that isn't there")


class Outlines(Columns):
    """Lines round walls, seen from above: in x and z, or in 2D in x and y."""

    start: Floats = column(np.float32, width=2)
    end: Floats = column(np.float32, width=2)
    floor: Floats = column(np.float32)
    """The height of its storey. 0 in 2D."""
    transmission: Floats = column(np.float32)
    sight_transmission: Floats = column(np.float32)
    layers: Ints = column(np.int64, ALL_LAYERS)
    """A ray meets it only if its mask has one of these."""
    name: Objects = column(object, "")
    space: Ints = column(np.int64)
    is_2d: Bools = column(bool, False)
