"""A break-in in a `World`, with every sense. It is played as keep.py is, and saved in mid-alert.

In the vault, which is tiles, the guards have lost a thief, and a dog is on his trail. In the yard,
which is meshes, two cameras watch his accomplice.
"""

import math

from pings_py import (
    BoxOccluder,
    Falloff,
    Mind,
    Report,
    Scent,
    Sense,
    Sight,
    Sound,
    Stage,
    ViewZone,
    World,
)
from tests.released.game.keep import Keep

PLAN = [
    "##############",
    "#.....#......#",
    "#.....#......#",
    "#............#",
    "#.....#......#",
    "#.....#......#",
    "##############",
]
ESCAPE = [(3.5, 1.5), (4.5, 1.5), (4.5, 2.5), (5.5, 3.5), (7.5, 3.5), (8.5, 2.5), (9.5, 1.5)]
ESCAPE += [(10.5, 1.5), (11.5, 1.5)]
# Past the cameras' range, but within their margin.
LURKING = (1, 1, 106.25)


class VaultStep(Sound):
    radius: float = 16
    corner_loss: float = 0.25


def name_of(thing):
    return thing and thing.name


class Vault(World):
    note = Keep.note

    def __init__(self, before_building=lambda world: None):
        walls = BoxOccluder()
        walls.add((4, 0, 99), (4.5, 3, 106))
        walls.add((0, 0, 103), (2, 3, 103.25), 0.25, sight_transmission=0.75, scent_transmission=0)
        super().__init__(seed=7, occluder=walls)
        before_building(self)
        self.story, self.minds = [], {}
        self._build_the_vault()
        self._build_the_yard()

    def _build_the_vault(self):
        self.tiles = self.add_tiles([[cell == "." for cell in row] for row in PLAN])
        self.lamp = self.add_light((3.5, 0, 2.25), range=6, energy=1.5, name="Lamp")
        self.noise = self.add_noise((2.5, 0, 5), radius=2, level=0.5, key="Boiler")
        points = [(0, 0, -0.25), (0, 0, 0.25)]
        self.thief = self.add_visible(
            (3.5, 0, 1.5), points, interval=0.25, key="Thief", team="gang"
        )
        self.people = [self.thief]
        senses = [Sense(Sight, rate=4), Sense(Sound, gain=0.25, cap=0.6), Sense(Report, gain=0.75)]
        stages = [Stage("wary", at=0.25, hold=1), Stage("searching", at=0.5, hold=2)]
        stages += [Stage("alerted", at=1, hold=2, report_radius=math.inf)]
        for name, place, x in (("Sentry", (1.5, 0, 1.5), 1), ("Rover", (2.5, 0, 5.5), -1)):
            guard = self.add_anchor(place, key=name, team="watch")
            eyes = self.add_eyes(facing=(x, 0, 0), parent=guard, key=f"{name}'s eyes")
            ears = self.add_listener(parent=guard, key=f"{name}'s ears")
            mind = Mind(senses, stages, decay=0.25, search_speed=2, search_radius=8)
            self._give(name, mind, {eyes: [Sight], ears: [Sound, Report]})
            self.people.append(guard)
        self.rovers_eyes = eyes
        self.dog = self.add_listener((4.5, 0, 3.75), key="Dog", team="dogs")
        mind = Mind([Sense(Scent, rate=0.75, cap=0.9)], stages[:2])
        self._give("Dog", mind, {self.dog: [Scent]})

    def _build_the_yard(self):
        def floor(x0, z0, x1, z1):
            corners = [(x0, 0, z0), (x1, 0, z0), (x1, 0, z1), (x0, 0, z1)]
            return self.add_navmesh(corners, [[0, 1, 2, 3]])

        self.yard = [floor(0, 100, 4, 108), floor(4, 106, 9, 108), floor(6, 100, 9, 103)]
        self.yard.append(self.add_navlink((8, 0, 106.5), (8, 0, 102.5)))
        self.gate = self.add_door((5, 1, 107), (0.25, 2, 2), 0.5, name="Gate")
        self.accomplice = self.add_visible((1, 1, 105), interval=0.25, key="Accomplice")
        self.cameras = []
        for name, x in (("Left", 0.75), ("Right", 1.5)):
            zones = [ViewZone(angle=60, range=5, falloff=Falloff.CONSTANT)]
            eyes = self.add_eyes((x, 1, 101), (0, 0, 1), zones, key=name)
            mind = Mind([Sense(Sight, rate=1)], [Stage("wary", at=0.25), Stage("alerted", at=1)])
            self._give(name, mind, {eyes: [Sight]})
            self.cameras.append(eyes)
        self.add_listener((7, 1, 101), key="Groom").on(Sound, self._sensing("Groom"))

    def _give(self, name, mind, listeners):
        self.minds[name] = mind
        for listener, types in listeners.items():
            listener.attach(mind, key=f"{name}'s mind")
            for kind in types:
                listener.on(kind, self._sensing(name), key=f"{name} {kind.__name__}")
        mind.stage_changed.connect(
            lambda trace, before, after: self.note(name, name_of(trace.source), before, ">", after)
        )

    def _sensing(self, name):
        def sense(ping, locality):
            facts = (name_of(ping.source), locality.distance, locality.attenuation)
            about = (name_of(ping.about), ping.awareness) if isinstance(ping, Report) else ()
            self.note(name, "gets", type(ping).__name__, *facts, *locality.origin, *about)

        return sense

    def opening(self):
        self.ambient_light = 0.25
        self.emit(Scent(lasts=8), self.thief)
        for number, (x, z) in enumerate(ESCAPE):
            self.thief.position = (x, 0, z)
            if number == 1:
                self.emit(VaultStep(), self.thief)
            if number == 2:
                self.accomplice.position = LURKING
            # One look at the far room, which the search has yet to count when the game is saved.
            self.rovers_eyes.position = (9.5, 0, 3.5) if number == 7 else (2.5, 0, 5.5)
            if number == 8:
                self.note("light", self.light_at((4.5, 0, 1.5)))
                self.note("explain", self.explain(self.accomplice.sight, self.cameras[0]).reason)
                self.set_ray_budget(1)
            self.step(0.25)
            if number == 7:
                self._search("Rover")
        sentry = self.minds["Sentry"]
        sentry.report(sentry.strongest, 10, occluded=True)

    def ending(self):
        self.story = []
        self.thief.position, self.accomplice.position = (11.5, 0, 1.5), LURKING
        self._tell_the_traces()
        self.emit(VaultStep(position=(2, 1, 101), radius=30))
        for number in range(10):
            self.set_ray_budget(1 if number < 2 else -1)
            if number == 4:
                self.gate.transmission, self.accomplice.visibility = 1, 0.5
                self.emit(VaultStep(position=(2, 1, 101), radius=30))
            if number == 8:
                self.emit(VaultStep(), self.thief)
            self.step(0.25)
            if number > 4:
                self.dog.position = self.minds["Dog"].strongest.position
            if number % 3 == 0:
                self._tell_the_traces()
                self._search("Sentry")
                self._search("Rover")
        return self.story

    def _search(self, name):
        points = self.minds[name].search_points(self.minds[name].strongest, 2)
        self.note(name, "searches", *(each for point in points for each in point))

    def _tell_the_traces(self):
        for name, mind in self.minds.items():
            for trace in mind.get_traces():
                facts = (trace.stage, trace.awareness, trace.age, *trace.position, *trace.velocity)
                causes = (each for cause in sorted(trace.raised_by.items()) for each in cause)
                who = (name_of(trace.source), name_of(trace.told_by))
                self.note(name, "believes", *who, *facts, *causes)

    def demolition(self):
        self.clear()
        for thing in (*self.people, *self.yard, self.gate, self.tiles, self.lamp, self.noise):
            thing.remove()
        self.step(0.25)
