"""Weighs the engine's Python from inside, for soak.gd."""

import gc
import sys

from pings_py import Component


class Scales(Component):
    def ready(self):
        gc.collect()
        seen, waiting = {}, gc.get_objects()
        while waiting:
            fresh = {id(each): each for each in waiting if id(each) not in seen}
            seen |= fresh
            waiting = gc.get_referents(*fresh.values())
        self.signal("weighed", sum(map(sys.getsizeof, seen.values())))
