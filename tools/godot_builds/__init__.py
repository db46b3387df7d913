"""Builds the Godots that no registry has, from Debian's source package, to test other platforms."""


class BuildError(Exception):
    """Something can't be fetched or built. The message says why."""
