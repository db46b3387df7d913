"""Has the same names as sheep/brain.py."""

from pings_py import Component, Ping, responds_to


class Alarm(Ping):
    radius: float = 50


class KnockPing(Ping):
    """Declared in GDScript too."""

    def sound(self):
        return "growl"


class Brain(Component):
    @responds_to(Alarm)
    def hear(self, ping, locality):
        self.signal("wolf")

    @responds_to(KnockPing)
    def answer(self, ping, locality):
        ping.times += 1
        self.signal(ping.sound(), ping.times)
