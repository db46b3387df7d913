"""Builds the runtime packs, which pings_py/export/pack.py describes and reads."""

from tools.programs import ToolError

Files = dict[str, bytes]
"""The content of each file, by its relative path."""


class PackError(ToolError):
    """A pack can't be built, or would break a promise. The message says why."""
