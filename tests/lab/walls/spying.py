"""Reads what spy.gd has written, and asks the lab's walls the same."""

import struct
from typing import NamedTuple

import numpy as np

from pings_py.core.senses.crossings import transmissions_of
from pings_py.formats.codec import codec_of
from pings_py.formats.colliders.rows import Colliders
from pings_py.lab.walls import LevelWalls
from pings_py.protocol.commands import RayHits, WallSpans
from pings_py.protocol.replies import CastRays
from pings_py.protocol.variant import decode, encode


class Question(NamedTuple):
    label: str
    colliders: Colliders
    rays: CastRays
    godot: np.ndarray
    lab: np.ndarray

    def differing(self):
        return np.flatnonzero(np.abs(self.godot - self.lab) > 1e-6)


def questions_in(path):
    data, at, last = path.read_bytes(), 0, None
    while at < len(data):
        [size] = struct.unpack_from("<I", data, at)
        label, gathered, asked, answer = decode(data[at + 4 : (at := at + 4 + size)])
        if (key := encode(gathered)) != last:
            last, colliders = key, codec_of(Colliders).read(gathered)
            colliders.check()
            walls = LevelWalls(colliders)
        rays = CastRays(**asked)
        godot = transmissions_of(RayHits(answer["cast"], WallSpans(**answer["spans"])), rays.size)
        lab = transmissions_of(walls.hits(rays), rays.size)
        yield Question(label, colliders, rays, godot, lab)
