"""Sight: which points of a body lie in a view zone, in the light and in the clear."""
