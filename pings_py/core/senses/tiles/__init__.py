"""Grids of tiles: as walls to rays, and as a map of the open space."""
