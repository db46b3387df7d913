from pings_py import Memory


class Watch(Memory): ...
