"""Runs the game's code for a `World`: handlers, components' callbacks and the occluder."""
