"""A Python component that lives on every peer."""

from pings_py import Callers, Component, Ping, remote, responds_to


class Twin(Component):
    @remote(Callers.ANYONE)
    def order(self, count: int):
        self.signal("order", count, self.remote_caller)
        self.call_clients("served", [count, "ales"])

    @remote()
    def served(self, what):
        self.signal("served", what, self.remote_caller)

    @responds_to(Ping)
    def hear(self, ping, locality):
        if type(ping).__name__ == "KnockPing" and ping.times == 7:
            self.signal("knock from", ping.peer_id)
            if ping.peer_id == 0:
                self.call_server("order", 3)
