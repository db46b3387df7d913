"""The Python end of the embedded transport: the sessions that live inside Godot's process."""

import itertools
import json
import sys
import traceback
from collections.abc import Callable

import pings_py
from pings_py.bridge.output import Output, Write
from pings_py.bridge.session import Session
from pings_py.compiled import complain_once
from pings_py.protocol.constants import CONTROL_CHANNEL


class Host:
    """Gives each open transport a numbered channel to a session of its own."""

    def __init__(self, write: Write) -> None:
        self._output = Output(write)
        complain_once(print)
        self._numbers = itertools.count(CONTROL_CHANNEL + 1)
        self._channels: dict[int, Callable[[bytes], bytes]] = {CONTROL_CHANNEL: self._control}

    def exchange(self, channel: int, request: bytes) -> bytes:
        """Answer the native library, which turns an exception into the transport's failure."""
        try:
            return self._channels[channel](request)
        except BaseException:
            traceback.print_exc()
            raise

    def _control(self, request: bytes) -> bytes:
        """Serve `open` and `close <channel>`."""
        if request.startswith(b"close "):
            del self._channels[int(request.removeprefix(b"close "))]
            self._output.finish_lines()
            return b"closed"
        channel = next(self._numbers)
        self._channels[channel] = Session().handle
        greeting = {"channel": channel, "pings": pings_py.__version__, "executable": sys.executable}
        return json.dumps(greeting).encode()
