"""Numbers and names that more than one language needs. GDScript and C get generated copies."""

import math

from .enums import Outcome

DEFAULT_CATEGORY = "default"
NO_BUDGET = -1
ALL_LAYERS = 0xFFFFFFFF
UPDATE_SLOTS = 4
MAX_INT = 2**31 - 1
FLOAT32_OVERFLOW = 2.0**128 - 2.0**103
"""The smallest number that float32 rounds to infinity."""
SKIN = 0.01
"""A point this near a surface, in metres, is on it."""
SKIN_2D = 0.5
"""The same in pixels."""
SAME_PLACE = 2.0
"""Noises with no source this near to each other, in metres, are one thing to a mind."""
SAME_PLACE_2D = 64.0
"""The same in pixels."""
SEARCH_2D = 32.0
"""The pixels that stand for a metre in a search's usual speed and radius."""
DEEPEST_LAMP = 100
"""In skins: a lamp that lies deeper in a wall is buried, and dark."""
BROAD_WALL = 50
"""In skins: a body round a lamp whose face goes on this far is a wall, and no lantern."""
OFF_CENTRE = 1.25
"""A lamp in a wall belongs to one side if the other is this many times as far."""
LAMP_SLACK = 0.25
"""The share of its range by which a lamp may move or grow before the core has to know."""
USUAL_ZONES = (
    ("focus", 60.0, 60.0, 20.0, 1.0),
    ("peripheral", 160.0, 120.0, 10.0, 0.4),
    ("behind", 360.0, 0.0, 1.5, 0.3),
)
"""The view zones of new eyes: the name, angle, height, range in metres and gain of each."""
HEAT_COLOURS = ("#2a3140", "#54309c", "#a0349a", "#dc5a68", "#f9993e", "#f4ea3a")
"""Of a heat map's bands. Each is lighter than the last, so colour-blind people can read them."""
HEARD_BANDS = (
    ("unheard", -1.0),
    ("up to 20%", 0.0),
    ("20 to 40%", 0.2),
    ("40 to 60%", 0.4),
    ("60 to 80%", 0.6),
    ("over 80%", 0.8),
)
"""An attenuation is in the last band whose number it is above."""
SPOTTED_BANDS = (
    ("never", math.inf),
    ("over 5 s", math.inf),
    ("2 to 5 s", 5.0),
    ("1 to 2 s", 2.0),
    ("0.5 to 1 s", 1.0),
    ("under 0.5 s", 0.5),
)
"""The seconds until a thief is spotted are in the last band whose number they are below, if any."""
MOST_CELLS = 4096 * 4096
"""In one grid of tiles."""
MOST_POLYGONS = 1 << 20
"""Of one navigation mesh."""
DEEPEST_SEND = 32
"""How deep responders may nest their sends."""
TO_SERVER = -1
"""With TO_CLIENTS, what a remote call has in place of a peer's id."""
TO_CLIENTS = 0
CONTROL_CHANNEL = 0
"""The embedded transport's channel that opens and closes the others."""
OUTCOME_NAMES = tuple(
    name.lower().replace("_", ": ", 1).replace("_", " ") if name.startswith("SKIPPED") else name
    for name in ["NONE", *Outcome.__members__]
)
"""What people are shown for each Outcome, by its number."""
NATIVE_REVISION = 9
"""Raise it whenever a method of the native library comes or changes."""
