"""The stealth lab: a game's real levels under pytest, with no Godot."""

from ..formats.levels.file import LevelError
from .level import Level

__all__ = ["Level", "LevelError"]
