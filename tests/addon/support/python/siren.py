"""Components that share a live ping with GDScript, in test_python_pings.gd."""

import copy
from dataclasses import field

from pings_py import Component, Condition, Ping, Response, responds_to


class Wail(Ping):
    duration: float = 10
    level: int = 0
    names: list = field(default_factory=list)
    target: object = None


class Siren(Component):
    def ready(self):
        self.wail = self.emit(Wail(target=self))
        self.wail.ended.connect(lambda: self.emit(Ping(priority=self.wail.level)))
        self.set_update(0, Condition.ALWAYS)

    def update(self, slot, dt):
        wail = self.wail
        log = [[entry.responder, entry.count] for entry in wail.acknowledgements]
        self.signal("sees", wail.level, wail.radius, getattr(wail.target, "name", None), log)
        wail.level += 1
        wail.names.append(wail.level)


class Counter(Component):
    @responds_to(Ping)
    def hear(self, ping, locality):
        self.signal("log", len(ping.acknowledgements))
        return Response.SOFT_ACKNOWLEDGE


class Parrot(Component):
    @responds_to(Ping, ignore_own=True)
    def hear(self, ping, locality):
        self.emit(copy.copy(ping))


class Spoiler(Component):
    @responds_to(Wail)
    def hear(self, ping, locality):
        if ping.level == 0:
            ping.names.append({"a set"})
        ping.level += 1
        if ping.level == 3:
            ping.names[:] = ["mended"]


class Pupil(Component):
    def ready(self):
        Master.pupil = self


class Master(Component):
    def ready(self):
        self.pupil.emit(Ping())

    @responds_to(Ping)
    def hear(self, ping, locality):
        self.signal("recited", ping.position[0])


class Hasty(Component):
    """Godot answers its signal while the rest of what `ready` did is still on its way."""

    def ready(self):
        self.signal("begun")
        self.kept, self.dropped = self.emit(Wail()), self.emit(Wail())
        self.kept.level = 1

    @responds_to(Ping)
    def hear(self, ping, locality):
        self.kept.level = 2
        self.dropped.cancel()
