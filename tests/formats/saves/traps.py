"""Ping types that no handler names, so Godot hears of them only from a save."""

from pings_py import Component, Ping


class Fumes(Ping):
    pass


class Sparks(Ping):
    pass


class Trap(Component):
    pass
