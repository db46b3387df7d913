"""A guard's mind. Godot runs this file on 5,000 nodes, and pytest runs it with no Godot."""

import math
from collections.abc import Sequence

from pings_py import Component, Condition, Locality, Ping, Response, responds_to

STROLL_SPEED = 0.8
RUN_SPEED = 4.0
BEAT_RADIUS = 1.0
ALERT_SECONDS = 4.0
SAFE_DISTANCE = 3.0


class CrowdShot(Ping):
    radius: float = 18


class Brain(Component):
    """Strolls round its post while it is awake, and runs towards a shot."""

    def ready(self) -> None:
        self.post = self.position
        self.turn = self.post[0] + self.post[2]
        self.shot: Sequence[float] = self.post
        self.alert_until = 0.0
        self.set_update(0, Condition.VISIBLE_OR_IN_RANGE)

    @responds_to(CrowdShot, wakes_for=2 * ALERT_SECONDS)
    def hear(self, ping: CrowdShot, locality: Locality) -> Response:
        self.shot, self.alert_until = ping.position, self.time + ALERT_SECONDS
        return Response.ACKNOWLEDGE

    def update(self, slot: int, dt: float) -> None:
        if self.time < self.alert_until:
            self._go(self.shot, RUN_SPEED * dt, SAFE_DISTANCE)
        else:
            self.turn += STROLL_SPEED * dt / BEAT_RADIUS
            x, y, z = self.post
            beat = (x + BEAT_RADIUS * math.cos(self.turn), y, z + BEAT_RADIUS * math.sin(self.turn))
            self._go(beat, RUN_SPEED * dt, 0.0)

    def _go(self, goal: Sequence[float], stride: float, gap: float) -> None:
        x, y, z = self.position
        distance = math.hypot(goal[0] - x, goal[2] - z)
        if distance > gap:
            share = min(stride, distance - gap) / distance
            self.position = (x + (goal[0] - x) * share, y, z + (goal[2] - z) * share)
