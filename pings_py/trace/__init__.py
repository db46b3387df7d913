"""Holds only the pytest plugin, whose import path is released."""
