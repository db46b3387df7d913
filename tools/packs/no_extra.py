"""Pings put this in the place of a part of numpy, which `from numpy import *` has to find."""


def __getattr__(name: str) -> object:
    raise AttributeError(
        f"{__name__} has no {name}, because this game was exported without it; "
        f"write `import {__name__}` in one of its Python files, and export it again"
    )
