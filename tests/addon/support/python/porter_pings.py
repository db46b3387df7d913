from dataclasses import field

from pings_py import Ping


class KnockPing(Ping):
    """Declared in GDScript too, under the same name."""

    times: int = 1
    names: list = field(default_factory=list)


class Bell(Ping):
    peals: int = 1
    radius: float = 20


class LoudBell(Bell):
    radius: float = 40
