"""Ways over grids of tiles: taut lines from corner to corner."""
