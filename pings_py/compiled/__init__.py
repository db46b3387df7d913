"""The hot modules in compiled form. Importing this package makes Python prefer them."""

import functools
import sys
from collections.abc import Callable

from .finder import Finder

COMPLAINT = "the engine runs uncompiled, and so slowly, because "

_FINDER = Finder()
sys.meta_path.insert(0, _FINDER)


def complaint() -> str:
    """One line that says why the engine runs uncompiled and what to do; empty if it doesn't."""
    return f"{COMPLAINT}{_FINDER.problem}. Fix: {_FINDER.fix}." if _FINDER.problem else ""


def log_warning(line: str) -> None:
    """Not with `warnings`, which a game or its tests may have turned into errors."""
    import logging

    logging.getLogger("pings_py").warning(line)


@functools.cache
def complain_once(say: Callable[[str], None]) -> None:
    if _FINDER.problem and not _FINDER.is_turned_off:
        say(f"Pings: {complaint()}")
