"""The Python end of the process transport: one session, served over the standard streams.

The child writes `GREETING`, then frames of a kind, a size (both int32) and that many bytes. Its
first reply is its version. Godot writes a size and that many bytes; a negative size means quit.
"""

import contextlib
import faulthandler
import os
import struct
import sys
import threading
import traceback

import pings_py
from pings_py.bridge.output import Output
from pings_py.bridge.parent_watch import exit_with_parent
from pings_py.bridge.session import Session
from pings_py.compiled import complain_once
from pings_py.protocol.enums import Frame

GREETING = b"\0pings-child\0"

_pack_header = struct.Struct("<ii").pack


class _Pipes:
    """Moves the conversation off the standard streams, where stray output would corrupt it."""

    def __init__(self) -> None:
        self._requests = os.fdopen(os.dup(0), "rb", 1 << 16)
        self._replies = os.dup(1)
        self._sending = threading.RLock()  # any thread may print
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        if sys.platform != "win32":
            os.register_at_fork(after_in_child=self._leave_to_parent)
        _widen(self._requests.fileno())
        _widen(self._replies)
        os.write(self._replies, GREETING)

    def receive(self) -> bytes | None:
        """Return the next request, or None when Godot has finished."""
        header = self._requests.read(4)
        size = int.from_bytes(header, "little", signed=True)
        if len(header) < 4 or size < 0:
            return None
        request = self._requests.read(size)
        return request if len(request) == size else None

    def send(self, kind: int, body: bytes) -> None:
        frame = _pack_header(kind, len(body)) + body
        with self._sending:
            sent = os.write(self._replies, frame)
            while sent < len(frame):
                sent += os.write(self._replies, memoryview(frame)[sent:])

    def send_lines(self, lines: str, is_error: bool) -> None:
        if self._replies < 0:
            os.write(2, f"{lines}\n".encode())
        else:
            self.send(Frame.PRINTED_ERROR if is_error else Frame.PRINTED, lines.encode())

    def _leave_to_parent(self) -> None:
        # A fork that kept the pipes open would hide this process's death from Godot.
        if self._replies >= 0:
            os.close(self._replies)
            self._replies = -1
            os.dup2(0, self._requests.fileno(), inheritable=False)


def _widen(pipe: int) -> None:
    """Let a big step's message cross in one write, instead of a process switch every 64 KB."""
    if sys.platform == "linux":
        import fcntl

        with contextlib.suppress(OSError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 1 << 20)


def main(parent: int, started_by_main_thread: bool) -> None:
    """Serve Godot, whose process id is `parent`, until it says quit or is gone."""
    exit_with_parent(parent, started_by_main_thread)
    faulthandler.enable()
    sys.stdout.flush()
    pipes = _Pipes()
    output = Output(pipes.send_lines)
    complain_once(print)
    try:
        handle = Session().handle
        pipes.send(Frame.REPLY, pings_py.__version__.encode())
        while (request := pipes.receive()) is not None:
            pipes.send(Frame.REPLY, handle(request))
    except BaseException:  # noqa: BLE001
        traceback.print_exc()
        os._exit(1)  # Godot is waiting for a reply, so don't wait for other threads
    output.finish_lines()
