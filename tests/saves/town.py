"""A town whose every move follows from the number of the step, so that a save is all its state.

As a program: town.py SAVE FIRST LAST prints what happens in those steps, from that save on.
The samples beside it name this module, so it stays here.
"""

import json
import math
import sys
from pathlib import Path

from pings_py import BoxOccluder, Memory, Ping, Response, World, responds_to


class Rumour(Ping):
    text: str = ""
    about: object = None
    radius: float = 14


class Beacon(Ping):
    radius: float = 9
    duration: float = math.inf
    interval: float = 0.35
    follows_source: bool = True


class Gossip:
    def __init__(self, town, name, answer):
        self.town, self.name, self.answer = town, name, answer

    @responds_to(Rumour)
    def hear(self, ping, locality):
        entries = [(each.response.name, each.count) for each in ping.acknowledgements]
        self.town.note(self.name, ping.text, ping.about.name, ping.age, locality.distance, entries)
        return self.answer


class Town(World):
    def __init__(self):
        walls = BoxOccluder()
        walls.add((0, 0, 0), (1, 9, 9), 0.5)
        super().__init__(seed=7, occluder=walls)
        self.log, self.number = [], 0
        self.set_budget(1, "talk")
        self.set_ray_budget(1)
        self.walkers = [self.add_anchor(key=f"walker {index}") for index in range(3)]
        answers = [Response.NONE, Response.ACKNOWLEDGE, Response.SOFT_ACKNOWLEDGE, Response.CONSUME]
        for index in range(8):
            self._add_villager(f"villager {index}", (3 * index - 11, 0, 2), answers[index % 4])

    def _add_villager(self, name, position, answer):
        ears = self.add_listener(position, 1, key=name)
        ears.attach(Gossip(self, name, answer))
        ears.on(
            Beacon,
            lambda ping, _: self.note(name, ping.radius, ping.position),
            by_chance=True,
            key=name,
        )
        ears.attach(memory := Memory([Beacon], span=1, gain=0.5, threshold=0.6))
        memory.noticed.connect(lambda trace: self.note(name, "noticed", trace.awareness))
        memory.forgotten.connect(lambda trace: self.note(name, "forgot", list(trace.position)))

    def load_state(self, data):
        """Starts a new log, without what loading tells again of the memories."""
        missing = super().load_state(data)
        self.log = []
        return missing

    def note(self, *words):
        self.log.append(json.dumps([self.number, *words]))

    def play(self, first, last):
        for self.number in range(first, last):
            for index, walker in enumerate(self.walkers):
                walker.position = (20 * math.sin(self.number / (40 + 9 * index)), 0, index)
            self._make_news(self.number, self.walkers[self.number % 3])
            self.step(1 / 60)
        return self.log

    def _make_news(self, number, walker):
        if number in (0, 1, 2):
            self.emit(Beacon(), walker)
        if number % 7 == 0:
            timing = {"delay": number % 5 / 10, "duration": 1.5, "interval": 0.15}
            more = {"category": "talk", "priority": number % 3, "occluded": number % 2 == 0}
            self.emit(Rumour(text=f"no. {number}", about=self.walkers[0], **timing, **more), walker)


if __name__ == "__main__":
    town = Town()
    assert town.load_state(json.loads(Path(sys.argv[1]).read_text())) == []
    print("\n".join(town.play(int(sys.argv[2]), int(sys.argv[3]))))
