"""Scent: the trail that a ping leaves, and the noses that find it."""
