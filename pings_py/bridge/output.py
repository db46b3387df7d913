"""Turns Python's `sys.stdout` and `sys.stderr` into whole lines for Godot's output."""

import io
import sys
from collections.abc import Callable
from typing import Any

Write = Callable[[str, bool], None]
"""Takes one or more lines without the last line end, and whether they came from stderr."""

_LONGEST_UNFINISHED_LINE = 1 << 16


class Output:
    """Takes over both streams for as long as Python runs."""

    def __init__(self, write: Write) -> None:
        self._sinks = _LineSink(write, is_error=False), _LineSink(write, is_error=True)
        sys.stdout, sys.stderr = (
            io.TextIOWrapper(sink, "utf-8", "backslashreplace", newline="\n", write_through=True)
            for sink in self._sinks
        )

    def finish_lines(self) -> None:
        """Send what was printed without a line end."""
        for sink in self._sinks:
            sink.finish_line()


class _LineSink(io.RawIOBase):
    """Holds back an unfinished line, because each `print` in Godot is a line of its own."""

    def __init__(self, write: Write, is_error: bool) -> None:
        self.name = "<stderr>" if is_error else "<stdout>"
        self._write = write
        self._is_error = is_error
        self._unfinished = b""

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 2 if self._is_error else 1

    def write(self, data: Any) -> int:
        chunk = bytes(data)
        lines, line_end, self._unfinished = (self._unfinished + chunk).rpartition(b"\n")
        if line_end:
            self._send(lines)
        if len(self._unfinished) > _LONGEST_UNFINISHED_LINE:
            self.finish_line()
        return len(chunk)

    def finish_line(self) -> None:
        line, self._unfinished = self._unfinished, b""
        if line:
            self._send(line)

    def _send(self, lines: bytes) -> None:
        # Godot's strings end at a NUL, and it logs an error for each byte that isn't UTF-8.
        self._write(lines.decode(errors="backslashreplace").replace("\0", r"\0"), self._is_error)
