"""Printing what a recording holds: a game's names stay text, and long work shows its progress."""

import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from pings_py.cli.errors import CommandError
from pings_py.recordings.recording import Progress

_QUIET_SECONDS = 1.0
_WIDEST_PADDING = 40


def as_text(text: str) -> str:
    """Spell out line breaks and a terminal's control codes."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def say(line: str = "") -> None:
    print(as_text(line))


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def print_table(heads: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """A head that starts with `>` makes its column right-aligned."""
    lines = [[head.lstrip(">") for head in heads]]
    lines += [[as_text(str(cell)) for cell in row] for row in rows]
    widths = [min(max(map(len, column)), _WIDEST_PADDING) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = (
            cell.rjust(width) if head.startswith(">") else cell.ljust(width)
            for cell, width, head in zip(line, widths, heads, strict=True)
        )
        print("  ".join(cells).rstrip())


def print_notices(notices: Sequence[str]) -> None:
    for notice in notices:
        say(f"Notice: {notice}")


class ProgressLine:
    """On stderr, after a second: one line that changes, or in a log a line for each tenth."""

    def __init__(self, label: str, quiet_seconds: float = _QUIET_SECONDS) -> None:
        self._label = label
        self._quiet_until = time.monotonic() + quiet_seconds
        self._in_terminal = sys.stderr.isatty()
        self._shown = ""

    def show(self, share: float) -> None:
        if time.monotonic() < self._quiet_until:
            return
        percent = int(share * 100) if self._in_terminal else int(share * 10) * 10
        if (line := f"{self._label} {percent}%") != self._shown:
            self._shown = line
            print(line, end="\r" if self._in_terminal else "\n", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._shown and self._in_terminal:
            print(" " * len(self._shown), end="\r", file=sys.stderr, flush=True)
        self._shown = ""


@contextmanager
def progress_line(label: str) -> Iterator[Progress]:
    line = ProgressLine(label)
    try:
        yield line.show
    finally:
        line.clear()


@contextmanager
def refusing_bad_input() -> Iterator[None]:
    """A recording reports a bad file, name or value as a ValueError."""
    try:
        yield
    except ValueError as error:
        raise CommandError(as_text(str(error))) from None
