"""Ping types and a builder for small game situations."""

import pytest
from hypothesis import Phase, settings

from pings_py import Component, Ping, World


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

    def sensor(self, name, position=(0, 0, 0), **settings):
        """A guard anywhere, with any of a listener's settings."""
        ears = self.add_listener(position, name=name, **settings)
        self.responder(ears, name)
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


class Brain(Component):
    """Notes every call that it gets. The conditions are those of its slots, from 0."""

    def __init__(self, *conditions, needs_ai=True):
        self.calls = []
        for slot, condition in enumerate(conditions):
            self.set_update(slot, condition, needs_ai)

    def update(self, slot, dt):
        self.calls.append(slot)

    def pre_physics(self, dt):
        self.calls.append("pre-physics")

    def activation_changed(self, active):
        self.calls.append("awake" if active else "asleep")

    def ai_changed(self, active):
        self.calls.append("AI on" if active else "AI off")

    def take_calls(self):
        calls, self.calls = self.calls, []
        return calls


def refused(field):
    return pytest.raises((ValueError, TypeError), match=field)


def at(x):
    return (x, 0, 0)


def seeded(examples):
    """The same games in every run. A smaller seed is no simpler game, so nothing is shrunk."""
    return settings(max_examples=examples, derandomize=True, deadline=None, phases=[Phase.generate])
