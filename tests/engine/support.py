"""Ping types and a builder for small game situations."""

from hypothesis import Phase, settings

from pings_py import Ping, World


class Noise(Ping):
    radius: float = 10


class Footstep(Noise):
    surface: str = "stone"


class Blast(Ping):
    radius: float = 10


class Yard(World):
    """A world whose guards stand along the x axis and note what they hear."""

    def __init__(self, **settings):
        super().__init__(**settings)
        self.heard = []
        self.pings = []
        self.localities = []
        self.times = []

    def guard(self, name, x=0, radius=0, *, parent=None, categories=(), **responder):
        ears = self.add_listener((x, 0, 0), radius, parent, name=name, categories=categories)
        self.responder(ears, name, **responder)
        return ears

    def responder(self, ears, name, *, kind=Ping, answer=None, then=None, **options):
        def hear(ping, locality):
            self.heard.append(name)
            self.pings.append(ping)
            self.localities.append(locality)
            self.times.append(self.time)
            if then:
                then(ping)
            return answer

        return ears.on(kind, hear, **options)

    def run(self, steps=1, dt=0.1):
        """Who heard something during these steps, in order."""
        before = len(self.heard)
        for _ in range(steps):
            self.step(dt)
        return self.heard[before:]


def at(x):
    return (x, 0, 0)


def seeded(examples):
    """The same games in every run. A smaller seed is no simpler game, so nothing is shrunk."""
    return settings(max_examples=examples, derandomize=True, deadline=None, phases=[Phase.generate])
