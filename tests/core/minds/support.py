"""A guard with a mind, and the pings that he senses."""

import math

from pings_py import Falloff, Mind, Ping, Report, Sense, Stage, World

STAGES = (
    Stage("suspicious", at=0.25, hold=4),
    Stage("searching", at=0.55, hold=15),
    Stage("alerted", at=1, hold=30),
)


class Glow(Ping):
    """Like sight, but for any listener, and as strong all through its radius."""

    radius: float = 10
    falloff: Falloff = Falloff.CONSTANT
    duration: float = math.inf
    interval: float = 0.1
    follows_source: bool = True


class Noise(Ping):
    radius: float = 10
    falloff: Falloff = Falloff.CONSTANT


class Footstep(Noise):
    pass


SENSES = (Sense(Glow, rate=1), Sense(Noise, gain=0.3, cap=0.6), Sense(Report, gain=0.8))
NEAR, FAR = (1, 0, 0), (500, 0, 0)


class Guard:
    def __init__(self, world, x=0, senses=SENSES, stages=STAGES, *, name="guard", **options):
        self.body = options.pop("body", None) or world.add_anchor((x, 0, 0), name=name)
        self.body.team = options.pop("team", "")
        self.ears = world.add_listener(parent=self.body, name=f"{name}'s ears")
        self.mind = Mind(senses, stages, **options)
        self.seat = self.ears.attach(self.mind)
        self.changes, self.times = [], []
        self.mind.stage_changed.connect(lambda _, *stages: self.changes.append(stages))
        self.mind.stage_changed.connect(lambda *_: self.times.append(world.time))

    @property
    def stages(self):
        """Those that he has entered."""
        return [after for _, after in self.changes]


def scene(*arguments, world=None, **options):
    world = world or World()
    return world, Guard(world, 0, *arguments, **options), world.add_anchor(NEAR, name="thief")


def run(world, seconds, dt=0.1):
    for _ in range(round(seconds / dt)):
        world.step(dt)


def make(world, ping, source=None):
    """Emit it, and deliver it with no time passing."""
    world.emit(ping, source)
    world.step(0)
    return ping
