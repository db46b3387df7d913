"""Builds the Godots that no registry has, from Debian's source package, to test other platforms."""

from tools.programs import ToolError


class BuildError(ToolError):
    """Something can't be fetched or built. The message says why."""
