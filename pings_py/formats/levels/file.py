"""The bytes of a level file, which docs/levels.md describes."""

import contextlib
import errno
import os
import stat
import struct
import zlib
from pathlib import Path

from ...core.state.snapshot import Snapshot
from ...protocol.commands import Emit
from ...protocol.variant import decode, encode
from ..codec import Codec, UnknownNameError, codec_of
from .content import LevelContent
from .sources import changed_sources

MAGIC = b"PINGSLVL"
VERSION = 1
MOST_BYTES = 1 << 30

CODEC = Codec("Level", LevelContent)
# These go by the names that they have in a recording.
CODEC.parts |= {"snapshot": codec_of(Snapshot), "endless_pings": codec_of(Emit)}

_HEADER = struct.Struct("<8sI")
_MOST_NAMED = 3


class LevelError(ValueError):
    """A file that isn't a level, is damaged or stale, or comes from a newer version of Pings."""


def check_target(path: Path) -> None:
    """A slip of the hand must not cost a scene."""
    if path.exists() and not (path.is_file() and (path.suffix == ".level" or _is_a_level(path))):
        raise LevelError(f"{path} is there already, and is no level; choose another name")


def write(path: Path, content: LevelContent) -> None:
    """Leave either the old file or the new one."""
    check_target(path)
    path, plain = path.resolve(), encode(CODEC.write(content))
    if len(plain) > MOST_BYTES:
        raise LevelError(f"a level may take {MOST_BYTES >> 20} MB, not {len(plain) >> 20}")
    # Another build of zlib gives other bytes, which would show as a change in version control.
    with contextlib.suppress(OSError, LevelError):
        if _unpack(path) == plain:
            return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        draft.write_bytes(_HEADER.pack(MAGIC, VERSION) + zlib.compress(plain))
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def read(path: str | os.PathLike[str], *, allow_stale: bool = False) -> LevelContent:
    """Raises `LevelError`, or an `OSError` if there is no such file."""
    __tracebackhide__ = True
    given, path = os.fspath(path), Path(path)
    if given.startswith(("res://", "user://")):
        raise FileNotFoundError(errno.ENOENT, "Only Godot knows that path; give one on disk", given)
    if not path.exists():
        missing = "No such level (`pings level GAME SCENE` writes one)"
        raise FileNotFoundError(errno.ENOENT, missing, str(path.absolute()))
    plain = _unpack(path)
    try:
        content: LevelContent = CODEC.read(decode(plain))
        content.check()
        changed = [] if allow_stale else changed_sources(path, content.project, content.sources)
    except UnknownNameError as error:
        raise LevelError(f"{path} {error}; upgrade godot-pings") from None
    except (ValueError, TypeError, AttributeError, OverflowError) as error:
        raise LevelError(f"{path} is damaged ({error!s:.200}); export it again") from None
    if changed:
        more = f" and {len(changed) - _MOST_NAMED} more" * (len(changed) > _MOST_NAMED)
        raise LevelError(
            f"{path} is stale: {', '.join(changed[:_MOST_NAMED])}{more} changed after it was "
            f"written; export {content.scene or 'the scene'} again"
        )
    return content


def _is_a_level(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC


def _unpack(path: Path) -> bytes:
    if not stat.S_ISREG(path.stat().st_mode):
        raise LevelError(f"{path} is not a Pings level: it is not a plain file")
    with path.open("rb") as file:
        header = file.read(_HEADER.size)
        if len(header) < _HEADER.size or not header.startswith(MAGIC):
            raise LevelError(f"{path} is not a Pings level; `pings level GAME SCENE` writes one")
        version = _HEADER.unpack(header)[1]
        if version > VERSION:
            raise LevelError(
                f"{path} has format {version}, and this Pings reads up to {VERSION}; "
                "upgrade godot-pings"
            )
        inflate, plain = zlib.decompressobj(), b""
        with contextlib.suppress(zlib.error):
            plain = inflate.decompress(file.read(MOST_BYTES), MOST_BYTES)
    if not version or not inflate.eof or inflate.unused_data:
        raise LevelError(f"{path} is damaged or cut short; export it again")
    return plain
