"""Sound that finds its own way, over the maps of open space that a game already has."""
