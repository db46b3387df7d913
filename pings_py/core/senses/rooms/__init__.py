"""Rooms, and the ways through the portals between them."""
