"""One engine behind one call: bytes in, bytes out."""

from __future__ import annotations

import traceback

from ..core.engine import Engine
from .variant import WireError, decode, encode
from .wire import to_command, to_plain


class Session:
    def __init__(self) -> None:
        self._engine = Engine()

    def handle(self, request: bytes) -> bytes:
        """Run a list of commands, and answer with the last one's reply. Never raises."""
        try:
            commands = decode(request)
            if not isinstance(commands, list):
                raise WireError("a request must be a list of commands")
            reply = None
            for command in commands:
                reply = self._engine.handle(to_command(command))
            return encode(to_plain(reply))
        except (WireError, ValueError) as error:
            return encode(["Failure", str(error)])
        except Exception:  # noqa: BLE001
            return encode(["Failure", traceback.format_exc()])
