"""What the fort's guards must know after each step, worked out with none of the timed code.

It has no physics: every obstacle is as high as the rooms, so sight is a line on the plan.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from benchmarks import fort as f
from benchmarks.referee import Tally
from benchmarks.workload import Floats, Workload

_Point = tuple[float, float, float]

_WALL, _DOORWAY, _DOOR = 0.3, 2.0, 0.1
_HEAD_HEIGHT, _BODY_HEIGHT, _DOOR_HEIGHT = 1.625, 0.875, 1.25
_FOOTSTEP, _CRASH = 8.0, 20.0
_NOTICED, _FORGOTTEN, _KNOWN = 1, 1 << 16, 1 << 32


@dataclass(frozen=True)
class Senses:
    """Called as a contender's `expected`. Ranges are in metres, and times in seconds."""

    sight: float = 20.0
    cone: float = 100.0
    through_shut_door: float = 0.3
    gain: float = 0.3
    decay: float = 0.2
    threshold: float = 0.6
    span: float = 5.0

    def __call__(self, workload: Workload, step: int) -> Tally:
        return _guards(workload, self).tally_of(step)


@dataclass
class _Trace:
    awareness: float = 0.0
    is_noticed: bool = False
    silent_steps: int = 0
    strength: float = 0.0
    place: _Point = (0, 0, 0)


class _Guards:
    def __init__(self, fort: f.Fort, senses: Senses) -> None:
        self._fort, self._senses = fort, senses
        self._traces: dict[tuple[int, int], _Trace] = {}
        self._tallies: list[Tally] = []
        self._doors_of: dict[tuple[int, int], list[tuple[int, tuple[int, int]]]] = {}
        for door, place in enumerate(fort.doors):
            one, other = (f.room_at(place + side * f.across(place)) for side in (-1, 1))
            self._doors_of.setdefault(one, []).append((door, other))
            self._doors_of.setdefault(other, []).append((door, one))

    def tally_of(self, step: int) -> Tally:
        while len(self._tallies) <= step:
            self._tallies.append(self._play(len(self._tallies)))
        return self._tallies[step]

    def _play(self, step: int) -> Tally:
        senses, noises = self._senses, self._fort.noises
        for trace in self._traces.values():
            trace.awareness = max(trace.awareness - senses.decay / f.STEPS_A_SECOND, 0)
            trace.silent_steps += 1
        if step >= f.FIRST_LOOK and (step - f.FIRST_LOOK) % f.CYCLE == 0:
            self._look(step)
        for _, intruder, is_loud in noises[noises[:, 0] == step].tolist():
            self._listen(step, intruder, _CRASH if is_loud else _FOOTSTEP)
        return self._take_stock()

    def _take_stock(self) -> Tally:
        """Notices and forgets. The sums are those of `take_tally` in game/fort/stage.gd."""
        who, what = 0, 0.0
        for (guard, intruder), trace in list(self._traces.items()):
            weight = 1 + guard * self._fort.intruders.shape[1] + intruder
            age = trace.silent_steps / f.STEPS_A_SECOND
            if not trace.is_noticed and trace.awareness >= self._senses.threshold:
                trace.is_noticed = True
                who += weight * _NOTICED
            if age >= self._senses.span:
                del self._traces[guard, intruder]
                who += weight * _FORGOTTEN * trace.is_noticed
                continue
            who += weight * _KNOWN * trace.is_noticed
            place = (trace.place[0] + 2 * trace.place[1] + 3 * trace.place[2]) / 100
            what += weight * (2 * trace.awareness + trace.strength + age / 4 + place)
        return Tally(len(self._traces), who, what)

    def _sense(self, guard: int, intruder: int, strength: float, place: _Point) -> None:
        trace = self._traces.setdefault((guard, intruder), _Trace())
        trace.awareness = min(trace.awareness + self._senses.gain * strength, 1)
        trace.silent_steps, trace.strength, trace.place = 0, strength, place

    def _look(self, step: int) -> None:
        # A body that is moved reaches the physics world in the next tick.
        middles, sizes = _obstacles(self._fort, self._fort.openness[step - 1])
        for intruder, (x, z, _) in enumerate(self._fort.intruders[step].tolist()):
            for guard, (guard_x, guard_z, turn) in enumerate(self._fort.guards[step].tolist()):
                distance = math.dist((x, _BODY_HEIGHT, z), (guard_x, _HEAD_HEIGHT, guard_z))
                ahead = (guard_x - x) * math.sin(turn) + (guard_z - z) * math.cos(turn)
                if (
                    distance <= self._senses.sight
                    and math.degrees(math.acos(ahead / distance)) <= self._senses.cone / 2
                    and not f.crosses(
                        np.array([x, z]), np.array([guard_x, guard_z]), middles, sizes
                    )
                ):
                    strength = 1 - distance / self._senses.sight
                    self._sense(guard, intruder, strength, (x, _BODY_HEIGHT, z))

    def _listen(self, step: int, intruder: int, reach: float) -> None:
        pose = self._fort.intruders[step, intruder]
        ways = list(self._ways(step, [f.room_at(pose)], (pose[0], _BODY_HEIGHT, pose[1]), reach))
        for guard, pose in enumerate(self._fort.guards[step]):
            head, own_room = (pose[0], _HEAD_HEIGHT, pose[1]), f.room_at(pose)
            heard = [
                ((left - math.dist(origin, head)) / reach * share, origin)
                for room, origin, left, share in ways
                if room == own_room and math.dist(origin, head) <= left
            ]
            if heard:
                self._sense(guard, intruder, *max(heard))

    def _ways(
        self, step: int, rooms: list[tuple[int, int]], origin: _Point, left: float, share: float = 1
    ) -> Iterator[tuple[tuple[int, int], _Point, float, float]]:
        """Each way into a room: where it enters, the reach that is left, and the share."""
        yield rooms[-1], origin, left, share
        shut = self._senses.through_shut_door
        for door, beyond in self._doors_of[rooms[-1]]:
            place = (self._fort.doors[door, 0], _DOOR_HEIGHT, self._fort.doors[door, 1])
            through = shut + (1 - shut) * self._fort.openness[step, door]
            if beyond not in rooms and (rest := left - math.dist(origin, place)) >= 0:
                yield from self._ways(step, [*rooms, beyond], place, rest, share * through)


@cache
def _guards(workload: Workload, senses: Senses) -> _Guards:
    return _Guards(f.fort_of(workload), senses)


def _obstacles(fort: f.Fort, openness: Floats) -> tuple[Floats, Floats]:
    """The middles and sizes of the rectangles that stop sight."""
    wall_across, across = f.across(fort.walls), f.across(fort.doors)
    along = 1 - across
    jamb = (f.ROOM - _DOORWAY) / 2
    parts = [
        (fort.pillars, np.full(fort.pillars.shape, f.PILLAR)),
        (fort.walls, wall_across * _WALL + (1 - wall_across) * f.ROOM),
        (fort.doors + along * (_DOORWAY + jamb) / 2, across * _WALL + along * jamb),
        (fort.doors - along * (_DOORWAY + jamb) / 2, across * _WALL + along * jamb),
        (fort.doors + along * _DOORWAY * openness[:, None], across * _DOOR + along * _DOORWAY),
    ]
    middles, sizes = map(np.concatenate, zip(*parts, strict=True))
    return middles, sizes
