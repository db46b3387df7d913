"""The hot modules in compiled form. Importing this package makes Python prefer them."""

import sys

from .finder import Finder

FINDER = Finder()
sys.meta_path.insert(0, FINDER)


def complaint() -> str:
    """One line that says why the engine runs uncompiled and what to do; empty if it doesn't."""
    if not FINDER.problem:
        return ""
    problem, fix = FINDER.problem, FINDER.fix
    return f"the engine runs uncompiled, and so slowly, because {problem}. Fix: {fix}."
