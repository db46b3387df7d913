import asyncio
from pathlib import Path

import numpy as np
from numpy import *  # noqa: F403 - which needs each of its packages

from pings_py import Component, Ping, responds_to


class Brain(Component):
    def ready(self):
        print("Python says", Path(__file__).with_name("größe.txt").read_text("utf-8"))
        dice = np.random.default_rng(1)
        self.signal("numpy", float(np.linalg.inv([[2.0]])[0, 0]), int(dice.integers(1)))

    @responds_to(Ping, threaded=True)
    def on_a_thread(self, ping, locality):
        self.signal("inline", locality.distance)

    @responds_to(Ping)
    async def later(self, ping, locality):
        await asyncio.sleep(0.05)
        self.signal("awaited")
