"""A component that fires a Sound of its own type, in test_tile_games.py."""

from pings_py import Component, Sound


class Bang(Sound):
    radius: float = 320
    corner_loss: float = 0.4


class Gunner(Component):
    def ready(self):
        self.emit(Bang())
