"""Takes the place of the engine's session, so that a test can make the Python side misbehave."""

import hashlib


class Session:
    """Runs a request that starts with `!` as Python and replies its `reply`. Echoes the rest."""

    def __init__(self):
        self._names = {}

    def handle(self, request):
        if request.startswith(b"!"):
            exec(request[1:], self._names)
            return str(self._names.pop("reply", "done")).encode()
        return hashlib.sha256(request).digest() + request
