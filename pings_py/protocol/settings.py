"""Godot's project settings. `World` takes those that apply to it as arguments."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from .constants import MAX_INT, NO_BUDGET
from .ids import INDEX_MASK

MOST_LIVE_PINGS = INDEX_MASK // 4


@dataclass(frozen=True)
class ProjectSetting:
    path: str
    default: Any
    least: int | None = None
    most: int | None = None
    choices: tuple[str, ...] | None = None
    items: str | None = None
    """The types of a dictionary's keys and values, as Godot's hint has them."""
    in_release: Any = None
    """The default in release builds, if that differs."""
    numbered: int | None = None
    """It stands for so many settings, whose paths go on with a number from 1."""


STEP_CALLBACK = ProjectSetting(
    "pings/engine/step_callback", "physics", choices=("physics", "frame")
)
"""Whether the autoload steps last in each physics tick, or in each frame."""
SEED = ProjectSetting("pings/engine/seed", 0)
"""Seeds the dice of responders that are `by_chance`."""
TRANSPORT = ProjectSetting(
    "pings/engine/transport", "auto", choices=("auto", "embedded", "process")
)
"""Whether Python runs inside Godot or as its child. `auto` embeds it where it can."""
TIMEOUT = ProjectSetting("pings/engine/timeout", 10.0, 0, 3600)
"""The seconds that a child may take over one reply, and thrice that to start; 0 is no limit."""
BUDGET = ProjectSetting("pings/hub/budget", NO_BUDGET, NO_BUDGET, MAX_INT)
"""The most pulses of a step. The others wait. -1 is no limit."""
CATEGORY_BUDGETS = ProjectSetting("pings/hub/category_budgets", {}, items="String;int")
"""The same for each category, by its name."""
RAY_BUDGET = ProjectSetting("pings/senses/ray_budget", NO_BUDGET, NO_BUDGET, MAX_INT)
"""The most rays of a step. The other pairs wait. -1 is no limit."""
LAYER_NAME = ProjectSetting("pings/layer_names/layer_", "", numbered=32)
"""What the inspector and `explain` call that layer of a ping's `layers` and a listener's `mask`."""
VISIBILITY_TIMEOUT = ProjectSetting("pings/activation/visibility_timeout", 5.0, 0, 3600)
"""The seconds for which an object that has left the screen still counts as visible."""
REGION_INTERVAL = ProjectSetting("pings/activation/region_interval", 1.0, 0, 3600)
"""The least seconds between two moves of an observer's region."""
REGION_GRID_3D = ProjectSetting("pings/activation/region_grid_3d", 2.0, 0, 10_000)
"""What the centre of an observer's region snaps to, in metres."""
REGION_GRID_2D = ProjectSetting("pings/activation/region_grid_2d", 64.0, 0, 10_000)
"""The same in pixels."""
HISTORY = ProjectSetting("pings/debug/history", True, in_release=False)
"""Keeps recent pulses, for `explain`."""
ACTIVATION_LABELS = ProjectSetting("pings/debug/activation_labels", False)
"""Starts the game with a label on each object that says why it is awake or asleep."""
OVERLAY = ProjectSetting("pings/debug/overlay", False)
"""Starts the game with pulses, their sources and their responders drawn over it."""
MAX_LIVE_PINGS = ProjectSetting("pings/limits/max_live_pings", 100_000, 1, MOST_LIVE_PINGS)
"""The most pings that are live at once. An emit beyond that is refused."""
MAX_DELIVERIES = ProjectSetting("pings/limits/max_deliveries", 1_000_000, 1, MAX_INT)
"""The most deliveries of a step. The other pulses wait, but one whole pulse always runs."""

ALL = {name: each for name, each in globals().items() if isinstance(each, ProjectSetting)}

ENVIRONMENT = {
    "PINGS_TRANSPORT": f"Overrules `{TRANSPORT.path}`.",
    "PINGS_PYTHON": "The interpreter, as a path or a name on `PATH`. Nothing else is then tried.",
    "PINGS_LOOPS": "`gdscript` reads positions and calls responders without the native library.",
    "PINGS_RECORD": "A file to record the whole run to.",
    "PINGS_COMPILED": "`0` runs the engine's source, and not its compiled modules.",
    "GODOT": "The Godot binary that the `pings` command runs.",
}
