"""How long work says how far it has come."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

from ..protocol import checks

Progress: TypeAlias = Callable[[int, int], object]
"""Called now and then with how much is done, and how much there is. It may raise, to stop."""

_QUIET_SECONDS = 1.0


@contextmanager
def reporting(progress: Progress | None, label: str) -> Iterator[Progress]:
    """The caller's own, or else one line that changes: only on a terminal, and after a while."""
    if progress is not None:
        checks.callback("progress", progress, "done", "total")
        yield progress
        return
    quiet_until, shown = time.monotonic() + _QUIET_SECONDS, ""

    def show(done: int, total: int) -> None:
        nonlocal shown
        line = f"{label} {100 * done // max(total, 1)}%"
        if line != shown and time.monotonic() >= quiet_until and sys.stderr and sys.stderr.isatty():
            print(shown := line, end="\r", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if shown:
            print(" " * len(shown), end="\r", file=sys.stderr, flush=True)
