"""A guard at the origin who looks along -Z, and whoever he may see."""

import math

from pings_py import BoxOccluder, Falloff, Sight, ViewZone, World

FLAT = Falloff.CONSTANT
FOCUS = ViewZone(angle=60, range=20, name="focus")
PERIPHERY = ViewZone(angle=170, range=8, gain=0.4, name="peripheral")
ALL_ROUND = ViewZone(angle=360, range=100, falloff=FLAT)
BODY = [(0, 0.2, 0), (0, 1.0, 0), (0, 1.7, 0)]


class Post(World):
    def __init__(self, **settings):
        self.walls, self.rays, self.seen = BoxOccluder(), [], []
        super().__init__(occluder=self.walls, **settings)

    def guard(self, name="Eyes", position=(0, 0, 0), zones=(FOCUS, PERIPHERY), **settings):
        eyes = self.add_eyes(position, zones=zones, name=name, **settings)
        eyes.on(Sight, lambda _, at: self.seen.append((name, at.attenuation)))
        return eyes

    def look(self, dt=0.1):
        """Who sees something in one step, and how strongly."""
        self.seen = []
        self.step(dt)
        return dict(self.seen)

    def strength(self):
        return sum(self.look().values())


class CountingPost(Post):
    """Its `rays` has the number of each step's."""

    def __init__(self, **settings):
        self.rays, self.seen = [], []
        World.__init__(self, occluder=self._count, **settings)

    def _count(self, starts, _ends):
        self.rays.append(len(starts))
        return [1.0] * len(starts)


def towards(degrees, distance, up=0.0):
    """To the guard's right, and upwards."""
    level = distance * math.cos(math.radians(up))
    x, z = math.sin(math.radians(degrees)), -math.cos(math.radians(degrees))
    return x * level, distance * math.sin(math.radians(up)), z * level
