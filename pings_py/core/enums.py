"""The enumerations that hosts share with the core. Their numbers are stored in users' files."""

from enum import IntEnum


class Response(IntEnum):
    """A responder's answer to a pulse."""

    NONE = 0
    """Tell me again on the next pulse."""
    ACKNOWLEDGE = 1
    """Log this, and never give me this ping again."""
    SOFT_ACKNOWLEDGE = 2
    """Log this, and tell me again."""
    CONSUME = 3
    """Log this, skip the rest of my chain, and close the chain for this ping."""
    CLAIM = 4
    """Log this and end the ping. Only global listeners still get this pulse."""


class Falloff(IntEnum):
    """How a ping's attenuation falls from 1 at its centre to the edge of its reach."""

    LINEAR = 0
    SMOOTH = 1
    INVERSE_SQUARE = 2
    CONSTANT = 3
