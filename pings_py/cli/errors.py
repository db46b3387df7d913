"""The one error that the command line reports."""


class CommandError(Exception):
    """Something the user can fix. The message is one line that names the cause."""
