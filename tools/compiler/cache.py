"""Keeps what has been built, for another branch, another checkout or a wheel to use."""

import contextlib
import hashlib
import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

_KEPT_SECONDS = 14 * 24 * 3600


def cached(inputs: list[bytes], make: Callable[[Path], None], name: str) -> bytes:
    """What `make` writes to a file of that name, given that it depends on `inputs` alone."""
    entry = _folder() / hashlib.sha256(repr([*inputs, name]).encode()).hexdigest()
    with contextlib.suppress(OSError):
        os.utime(entry)
        return entry.read_bytes()
    with tempfile.TemporaryDirectory() as scratch:
        make(Path(scratch, name))
        content = Path(scratch, name).read_bytes()
    with contextlib.suppress(OSError):  # such as a home that can't be written to
        replace(entry, content)
        _drop_unused()
    return content


def replace(file: Path, content: bytes) -> None:
    """Written aside and renamed: writing into a module that a game has loaded crashes it."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=file.parent) as scratch:
        Path(scratch, file.name).write_bytes(content)
        Path(scratch, file.name).replace(file)


def _folder() -> Path:
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    return Path(home, "godot-pings/compiled")


def _drop_unused() -> None:
    for entry in _folder().iterdir():
        if entry.stat().st_mtime < time.time() - _KEPT_SECONDS:
            entry.unlink()
