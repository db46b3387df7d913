"""The error and the warning that are Pings' own."""


class PingLimitError(RuntimeError):
    """An emit was refused because too many pings are live."""


class PingWarning(RuntimeWarning):
    """The game goes on, but needs a look: a backlog grows, say, or a patrol has run out."""
