"""A component for test_reset.gd, which answers the end of each ping with another."""

from pings_py import Component, Ping, responds_to


class Beat(Ping):
    duration: float = float("inf")


class Drummer(Component):
    def ready(self):
        self.beats = []
        self.beat()

    def beat(self):
        self.beats.append(self.emit(Beat()))
        self.beats[-1].ended.connect(self.beat)

    @responds_to(Ping)
    def tell(self, ping, locality):
        self.signal("beats", *[beat.is_live for beat in self.beats])
