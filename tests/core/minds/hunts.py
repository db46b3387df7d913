"""Levels drawn as text, as tiles or as a mesh, and guards who search them."""

import math

from pings_py import Mind, Ping, Report, Sense, Sight, Stage, ViewZone, World

KINDS = ("tiles", "mesh", "tiles 2D", "mesh 2D")
ZONES = (ViewZone(angle=90, range=12),)


class Clatter(Ping):
    radius: float = 200


class Hunt:
    """A character is a metre, `#` is wall and `D` a shut door. Places are (column, row)."""

    def __init__(self, plan, kind="tiles", *, world=None, **options):
        self.world, self.is_2d, self.options = world or World(), "2D" in kind, options
        self.rows, self.guards = plan.split(), []
        cells = [(x, y, mark) for y, row in enumerate(self.rows) for x, mark in enumerate(row)]
        if "tiles" in kind:
            shares = [[float(mark != "#") for mark in row] for row in self.rows]
            self.tiles = self.world.add_tiles(shares, plane="xy" if self.is_2d else "xz")
        else:
            corners = [
                (x + u, y + v) if self.is_2d else (x + u, 0, y + v)
                for x, y, mark in cells
                if mark != "#"
                for u, v in ((0, 0), (1, 0), (1, 1), (0, 1))
            ]
            squares = [range(first, first + 4) for first in range(0, len(corners), 4)]
            self.world.add_navmesh(corners, list(map(list, squares)), margin=0.4)
        size = (0.2, 1, 3) if self.is_2d else (0.2, 3, 1)
        self.doors = [
            self.world.add_door(self.point(x, y), size, 0.0) for x, y, mark in cells if mark == "D"
        ]
        self.thief = self.world.add_visible(self.point(-900, -900), name="Thief")

    def point(self, x, y):
        return (x + 0.5, y + 0.5, 0) if self.is_2d else (x + 0.5, 0, y + 0.5)

    def cell(self, point):
        return math.floor(point[0]), math.floor(point[1 if self.is_2d else 2])

    def guard(self, place=(-50, -50), facing=(0, -1), zones=ZONES, team=""):
        name = f"Guard{len(self.guards)}"
        body = self.world.add_anchor(self.point(*place), name=name)
        body.team = team
        senses = [Sense(Sight, rate=1), Sense(Clatter, gain=1), Sense(Report, gain=1)]
        mind = Mind(senses, [Stage("searching", 0.01, math.inf)], **self.options)
        mind.eyes = self.world.add_eyes(parent=body, zones=zones, name=f"{name}'s eyes")
        mind.eyes.attach(mind)
        self.world.add_listener(parent=body, name=f"{name}'s ears").attach(mind)
        self.turn(mind, *facing)
        self.guards.append(mind)
        return mind

    def turn(self, mind, x, y):
        mind.eyes.facing = (x, y, 0) if self.is_2d else (x, 0, y)

    def move(self, mind, x, y):
        mind.eyes.position = self.point(x, y)

    def lose(self, x, y, heading=(0, 0)):
        """Every guard learns that the thief is there now."""
        velocity = [
            3 * (a - b) for a, b in zip(self.point(*heading), self.point(0, 0), strict=True)
        ]
        news = Report(about=self.thief, last_position=self.point(x, y), velocity=velocity)
        self.world.broadcast(news)
        self.world.step(0)

    def wait(self, seconds, dt=0.25):
        for _ in range(round(seconds / dt)):
            self.world.step(dt)

    def ask(self, mind, count=1):
        return [self.cell(each) for each in mind.search_points(mind.get_trace(self.thief), count)]
