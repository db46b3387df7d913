"""Numbers in place of values that a save repeats."""

from __future__ import annotations

from collections.abc import Hashable


class Numbering(dict[Hashable, int]):
    """Gives whatever is looked up the next number, from 0, unless it has one."""

    def __missing__(self, value: Hashable) -> int:
        self[value] = len(self)
        return self[value]
