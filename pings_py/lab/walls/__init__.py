"""A level's colliders as an occluder, by the rules of addons/pings/host/senses/walls."""

from .level_walls import LevelWalls

__all__ = ["LevelWalls"]
