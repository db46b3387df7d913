"""A released import path."""

from ..protocol.variant import WireError

__all__ = ["WireError"]
