"""Printing what a recording holds: a game's names stay text, and long work shows its progress."""

import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from pings_py.cli.errors import CommandError
from pings_py.recordings.recording import Progress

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


@contextmanager
def progress_line(label: str, quiet_seconds: float = 1.0) -> Iterator[Progress]:
    """On stderr, after a while: one line that changes, or in a log a line for each tenth."""
    quiet_until = time.monotonic() + quiet_seconds
    in_terminal = sys.stderr.isatty()
    shown = ""

    def show(share: float) -> None:
        nonlocal shown
        line = f"{label} {int(share * 100) if in_terminal else int(share * 10) * 10}%"
        if line != shown and time.monotonic() >= quiet_until:
            shown = line
            print(line, end="\r" if in_terminal else "\n", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if shown and in_terminal:
            print(" " * len(shown), end="\r", file=sys.stderr, flush=True)


@contextmanager
def refusing_bad_input() -> Iterator[None]:
    """A recording reports a bad file, name or value as a ValueError."""
    try:
        yield
    except ValueError as error:
        raise CommandError(as_text(str(error))) from None
