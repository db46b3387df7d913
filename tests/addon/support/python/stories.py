"""Components that must each tell their `story`, in a World and on a node alike.

Each sits under a listener of its own at the origin, alone, for four steps of 0.1 s.
"""

import copy
import enum
import math
from dataclasses import field

from pings_py import Component, Condition, Ping, Response, responds_to


class Mood(enum.Enum):
    CALM = "calm"
    CROSS = "cross"


class Wail(Ping):
    duration: float = 10
    level: int = 0
    names: list = field(default_factory=list)
    mood: Mood = Mood.CALM
    route: tuple = (1, 2, 3, 4)


class Noise(Ping): ...


class Alarm(Ping): ...


class Scream(Noise, Alarm): ...


class Urgent(Ping):
    priority: int = 5
    merges: bool = True


class Teller(Component):
    def tell(self, *what):
        self.signal("told", " ".join(map(str, what)))


class LiveFields(Teller):
    story = ("0 []", "1 [1]", "2 [1, 2]", "3 [1, 2, 3]")

    def ready(self):
        self.wail = self.emit(Wail())
        self.names = self.wail.names
        self.set_update(0, Condition.ALWAYS)

    def update(self, slot, dt):
        self.wail.level += 1
        self.names.append(self.wail.level)

    @responds_to(Wail)
    def hear(self, ping, locality):
        self.tell(ping.level, ping.names)


class ValuesKeepTheirTypes(Teller):
    story = ("Mood.CROSS (5, 6, 7, 8) (0.1, 0.0, 0.0) True True",)

    def ready(self):
        self.wail = self.emit(Wail(mood=Mood.CROSS, route=(5, 6, 7, 8), position=(0.1, 0, 0)))

    @responds_to(Wail)
    def hear(self, ping, locality):
        self.tell(ping.mood, ping.route, ping.position, ping is self.wail, ping.source is self.body)
        return Response.ACKNOWLEDGE


class Acknowledgements(Teller):
    story = ("heard 0", "heard 1", "ended True SOFT_ACKNOWLEDGE 0.1 0.2 2 0.1 0.1")

    def ready(self):
        self.wail = self.emit(Wail(duration=0.15))
        self.wail.ended.connect(self.look_back)

    @responds_to(Wail)
    def hear(self, ping, locality):
        self.tell("heard", len(ping.acknowledgements))
        return Response.SOFT_ACKNOWLEDGE

    def look_back(self):
        (entry,) = self.wail.acknowledgements
        times = entry.first_time, entry.last_time, entry.count, self.wail.start_time
        age = self.wail.age - (self.time - 0.2)
        self.tell("ended", entry.responder is self, entry.response.name, *times, round(age, 6))


class CancelAndEmitAgain(Teller):
    story = ("ended", "cancelled False", "heard 1", "ended")

    def ready(self):
        wail = Wail()
        wail.ended.connect(lambda: self.tell("ended"))
        self.emit(wail).cancel()
        self.tell("cancelled", wail.is_live)
        wail.level = 1
        self.emit(wail)

    @responds_to(Wail)
    def hear(self, ping, locality):
        self.tell("heard", ping.level)
        return Response.CLAIM


class TwoBases(Teller):
    story = ("noise", "alarm", "any")

    def ready(self):
        self.emit(Scream())

    @responds_to(Noise)
    def noise(self, ping, locality):
        self.tell("noise")

    @responds_to(Alarm)
    def alarm(self, ping, locality):
        self.tell("alarm")

    @responds_to(Noise, Alarm, Scream)
    def any(self, ping, locality):
        self.tell("any")


class FieldsSetBackToPings(Teller):
    story = ("5", "1", "0", "0")

    def ready(self):
        for ping in (Urgent(priority=0, merges=False) for _ in range(2)):
            self.emit(ping)
        self.emit(Ping(priority=1))
        self.emit(Urgent())

    @responds_to(Ping)
    def hear(self, ping, locality):
        self.tell(ping.priority)


class Follower(Teller):
    story = ("0.0", "1.0", "2.0", "3.0")

    def ready(self):
        self.hum = self.emit(Ping(duration=math.inf, follows_source=True))
        self.set_update(0, Condition.ALWAYS)

    def update(self, slot, dt):
        self.tell(self.hum.position[0])
        self.position = (self.position[0] + 1, 0, 0)

    @responds_to(Ping)
    def hear(self, ping, locality): ...


class Echo(Teller):
    story = ("Wail 0 0.1", "Wail 1 0.2")

    def ready(self):
        self.emit(Wail(duration=0))

    @responds_to(Wail)
    def hear(self, ping, locality):
        self.tell(type(ping).__name__, ping.level, ping.start_time)
        if not ping.level:
            self.emit(copy.copy(ping)).level = 1


class Dossier(Ping):
    duration: float = 0.15
    _readers: list = field(default_factory=list)
    _seen: object = None


class PrivateFieldsHoldAnything(Teller):
    story = ("1 {1}", "2 {2}")

    def ready(self):
        self.emit(Dossier())

    @responds_to(Dossier)
    def hear(self, ping, locality):
        ping._readers.append(object())
        ping._seen = {len(ping._readers)}
        self.tell(len(ping._readers), ping._seen)


class StartOfADelayedPing(Teller):
    story = ("0.3",)

    def ready(self):
        self.emit(Noise())

    @responds_to(Noise)
    def hear(self, ping, locality):
        self.tell(self.emit(Alarm(delay=0.2)).start_time)


class EmptyBag(Teller):
    story = ("ready", "updated")

    def __len__(self):
        return 0

    def ready(self):
        self.tell("ready")
        self.set_update(0, Condition.ALWAYS)

    def update(self, slot, dt):
        self.tell("updated")
        self.set_update(0, Condition.NEVER)


def make_type(radius):
    class Made(Ping): ...

    return type("Made", (Made,), {"radius": radius, "__module__": __name__})


Near, Far = make_type(1.0), make_type(9.0)


class TypesFromOneFunction(Teller):
    story = ("far 9.0",)

    def ready(self):
        self.emit(Near())
        self.emit(Far())

    @responds_to(Far)
    def hear(self, ping, locality):
        self.tell("far", ping.radius)
