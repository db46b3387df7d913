"""Builds the runtime packs, which pings_py/export/pack.py describes and reads."""

Files = dict[str, bytes]
"""The content of each file, by its relative path."""


class PackError(Exception):
    """A pack can't be built, or would break a promise. The message says why."""
