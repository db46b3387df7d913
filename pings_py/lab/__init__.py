"""The stealth lab: a game's real levels under pytest, with no Godot."""

from ..formats.levels.file import LevelError
from .heat.heat_map import HeatMap
from .level import Level
from .routes.route import Route
from .sneaking import assert_sneakable

__all__ = ["HeatMap", "Level", "LevelError", "Route", "assert_sneakable"]
