"""Pings put this in the place of numpy's LAPACK routines, since the game named none of them."""


def __getattr__(name: str) -> object:
    if name.startswith("__"):
        raise AttributeError(name)
    # On macOS `import numpy` tries one, and passes over a ValueError.
    raise ValueError(
        "this game was exported without numpy.linalg's LAPACK routines; "
        "write `import numpy.linalg` in one of its Python files, and export it again"
    )
