"""The container of a recording: a header, then checked frames of one deflate stream.

docs/recordings.md describes the bytes.
"""

from __future__ import annotations

import os
import stat
import struct
import zlib
from pathlib import Path
from typing import Any, NamedTuple

from ...protocol.variant import ARRAY, WireError, decode

MAGIC = b"PINGSREC"
VERSION = 2
MOST_FRAME_BYTES = 64 << 20

_HEADER = struct.Struct("<8sI")
# The size has a check of its own: a damaged one must not pass for a file that was cut short.
_FRAME = struct.Struct("<IHI")
_RAW_DEFLATE = -15


class RecordingError(ValueError):
    """A file that isn't a recording, is damaged, or comes from a newer version of Pings."""


def _size_check(size: int) -> int:
    return zlib.crc32(size.to_bytes(4, "little")) & 0xFFFF


class FrameWriter:
    """Unbuffered, so that a crash loses no frame that was written."""

    def __init__(self, path: Path, version: int = VERSION) -> None:
        self._file = path.open("wb", buffering=0)
        self._deflate = zlib.compressobj(3, wbits=_RAW_DEFLATE)
        self._unwritten = _HEADER.pack(MAGIC, version)
        self._crc = 0

    def write(self, entries: list[bytes]) -> None:
        """Write one frame of entries that are encoded already."""
        raw = b"".join([struct.pack("<ii", ARRAY, len(entries)), *entries])
        if len(raw) > MOST_FRAME_BYTES:
            raise ValueError(f"one step takes more than {MOST_FRAME_BYTES >> 20} MB")
        data = self._deflate.compress(raw) + self._deflate.flush(zlib.Z_SYNC_FLUSH)
        self._crc = zlib.crc32(data, self._crc)
        head = _FRAME.pack(len(data), _size_check(len(data)), self._crc)
        left, self._unwritten = self._unwritten + head + data, b""
        while left:
            left = left[self._file.write(left) :]

    def close(self) -> None:
        self._file.close()


class Bookmark(NamedTuple):
    """A place between two frames."""

    offset: int
    crc: int
    inflate: Any


class FrameReader:
    def __init__(self, path: Path, start: Bookmark | None = None) -> None:
        self.path = path
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise RecordingError(f"{path} is not a Pings recording: it is not a plain file")
        self._size = status.st_size
        self._file = path.open("rb")
        try:
            self.version = self._read_header()
        except BaseException:
            self._file.close()
            raise
        start = start or Bookmark(_HEADER.size, 0, zlib.decompressobj(_RAW_DEFLATE))
        self._offset, self._crc, self._inflate = start.offset, start.crc, start.inflate.copy()
        self._file.seek(self._offset, os.SEEK_SET)

    @property
    def progress(self) -> float:
        return min(self._offset / self._size, 1.0)

    def bookmark(self) -> Bookmark:
        return Bookmark(self._offset, self._crc, self._inflate.copy())

    def damaged(self, problem: str) -> RecordingError:
        return RecordingError(f"{self.path} is damaged near byte {self._offset}: {problem}")

    def read(self) -> list[Any] | None:
        """The next frame's entries, or None if no whole frame is left."""
        head = self._file.read(_FRAME.size)
        if len(head) < _FRAME.size or (not any(head) and self._only_zeros_follow()):
            return None
        size, size_check, crc = _FRAME.unpack(head)
        if size_check != _size_check(size) or size > 2 * MOST_FRAME_BYTES:
            raise self.damaged("a frame's size is wrong")
        data = self._file.read(min(size, self._size))
        if len(data) < size:
            return None
        if zlib.crc32(data, self._crc) != crc:
            raise self.damaged("a frame's checksum is wrong")
        entries = self._unpack(data)
        self._offset, self._crc = self._offset + _FRAME.size + size, crc
        return entries

    def is_at_end(self) -> bool:
        return not self._file.peek(1)

    def close(self) -> None:
        self._file.close()

    def _read_header(self) -> int:
        header = self._file.read(_HEADER.size)
        if len(header) < _HEADER.size or not header.startswith(MAGIC):
            raise RecordingError(f"{self.path} is not a Pings recording")
        version: int = _HEADER.unpack(header)[1]
        if version > VERSION:
            raise RecordingError(
                f"{self.path} has format {version}, and this Pings reads up to {VERSION}; "
                "upgrade godot-pings"
            )
        if not version:
            raise RecordingError(f"{self.path} is damaged: there is no format 0")
        return version

    def _unpack(self, data: bytes) -> list[Any]:
        try:
            raw = self._inflate.decompress(data, MOST_FRAME_BYTES + 1)
            if len(raw) > MOST_FRAME_BYTES:
                raise self.damaged(f"a frame holds more than {MOST_FRAME_BYTES >> 20} MB")
            entries = decode(raw)
        except (zlib.error, WireError) as error:
            raise self.damaged(str(error)) from None
        if not isinstance(entries, list):
            raise self.damaged("a frame is not a list")
        return entries

    def _only_zeros_follow(self) -> bool:
        """After a power cut, a file system may leave the unwritten end of a file as zeros."""
        while chunk := self._file.read(1 << 20):
            if chunk.strip(b"\0"):
                return False
        return True
