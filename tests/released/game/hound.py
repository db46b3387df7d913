from pings_py import Component, Ping, Response, responds_to


class KeepBark(Ping):
    label: str = "bark"
    loudness: float = 1
    radius: float = 10


class Hound(Component):
    temper = 1.0

    @responds_to(KeepBark)
    def hear(self, ping, locality):
        self.signal("growled", self.temper * ping.loudness)
        return Response.SOFT_ACKNOWLEDGE
