"""Components that test_python_components.gd puts on nodes, and test_python_files.py in a World."""

import weakref

from porter_pings import Bell, KnockPing, LoudBell

from pings_py import Component, Condition, Ping, PrePhysics, Relation, Response, responds_to

ALIVE = weakref.WeakSet()


class Porter(Component):
    """Rings the bell once for each ping of knocks, and then walks to the door."""

    speed = 1.0

    def ready(self):
        ALIVE.add(self)
        self.signal("ready", self.speed, len(ALIVE))

    @responds_to(KnockPing, wakes_for=1)
    def hear(self, ping, locality):
        self.signal("heard", ping.times, list(ping.names), locality.distance)
        self.emit(LoudBell(peals=ping.times * 2))
        self.set_update(0, Condition.IN_RANGE)
        return Response.ACKNOWLEDGE

    def update(self, slot, dt):
        x, y, z = self.position
        self.position = (x + self.speed * dt, y, z)
        self.signal("stepped")


class Walker(Component):
    def ready(self):
        self.set_update(0, Condition.ALWAYS)

    def update(self, slot, dt):
        x, y, z = self.position
        self.position = (x + 1, y, z)


class Diarist(Component):
    def ready(self):
        self.set_pre_physics(PrePhysics.WHEN_AI_ACTIVE)

    def update(self, slot, dt):
        self.signal("update", slot, dt)

    def pre_physics(self, dt):
        self.signal("early")

    def activation_changed(self, active):
        self.signal("active", active)

    def ai_changed(self, active):
        self.signal("ai", active)


class Doorman:
    """A responder that is no Component."""

    answer = 0

    @responds_to(KnockPing)
    def hear(self, ping, locality):
        ping.times += 1
        ping.names.append("doorman")
        ping.towards = (1, 2, 3)
        return Response(self.answer)


class Ringer(Component):
    @responds_to(Bell, LoudBell)
    def hear(self, ping, locality):
        self.signal("bell", type(ping).__name__, ping.peals, ping.source, self.body)


class Knocker(Component):
    def ready(self):
        self.knock = self.emit(KnockPing(names=["me"], duration=10))
        self.knock.times = 3
        self.knock.ended.connect(lambda: self.signal("ended"))

    @responds_to(Bell)
    def hear(self, ping, locality):
        self.knock.cancel()
        self.broadcast(KnockPing(times=0))


class Sentry(Component):
    @responds_to(Ping, relations=Relation.ENEMIES, min_attenuation=0.5)
    def hear(self, ping, locality):
        self.signal("enemy", type(ping).__name__, getattr(ping, "surface", None))


class Thinker(Component):
    @responds_to(KnockPing, threaded=True)
    def hear(self, ping, locality):
        import threading

        self.signal("thought", threading.current_thread().name.startswith("pings"))
        self.emit(Bell(peals=ping.times))


class Clumsy(Component):
    @responds_to(KnockPing)
    def hear(self, ping, locality):
        if ping.times == 1:
            return True
        if ping.times == 2:
            self.signal("set", {1, 2})
        if ping.times == 3:
            raise SystemExit
        return 1 / 0
