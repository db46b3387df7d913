"""The container of a recording: a header, then checked frames of one deflate stream.

docs/recordings.md describes the bytes.
"""

import copy
import stat
import struct
import zlib
from pathlib import Path
from typing import Any, Self

from ...protocol.variant import ARRAY, WireError, decode, encode
from .deltas import Deltas

MAGIC = b"PINGSREC"
VERSION = 3
MOST_FRAME_BYTES = 64 << 20

_HEADER = struct.Struct("<8sI")
# The size has a check of its own: a damaged one must not pass for a file that was cut short.
_FRAME = struct.Struct("<IHI")
_RAW_DEFLATE = -15
_CHUNK_BYTES = 1 << 16


class RecordingError(ValueError):
    """A file that isn't a recording, is damaged, or comes from a newer version of Pings."""


def _size_check(size: int) -> int:
    return zlib.crc32(size.to_bytes(4, "little")) & 0xFFFF


def _first_crc(version: int) -> int:
    """It covers the header, or one flipped bit there would pass for another format."""
    return zlib.crc32(_HEADER.pack(MAGIC, version)) if version >= 3 else 0


class FrameWriter:
    """Unbuffered, so that a crash loses no frame that was written."""

    def __init__(self, path: Path, version: int = VERSION) -> None:
        self.frame_bytes = 0
        """What a reader will hold for the entries that have been added to the next frame."""
        self._entries: list[bytes] = []
        self._deltas = Deltas() if version >= 3 else None
        self._file = path.open("wb", buffering=0)
        self._deflate = zlib.compressobj(3, wbits=_RAW_DEFLATE)
        self._unwritten = _HEADER.pack(MAGIC, version)
        self._crc = _first_crc(version)

    def add(self, entry: Any) -> None:
        """It is encoded at once, so its arrays may be a host's or the core's own."""
        stored, packed_bytes = self._deltas.pack(entry) if self._deltas else (entry, 0)
        self._entries.append(encode(stored))
        self.frame_bytes += len(self._entries[-1]) + packed_bytes

    def end_frame(self) -> None:
        entries, size, self._entries, self.frame_bytes = self._entries, self.frame_bytes, [], 0
        start = struct.pack("<ii", ARRAY, len(entries))
        if len(start) + size > MOST_FRAME_BYTES:
            raise ValueError(f"one step takes more than {MOST_FRAME_BYTES >> 20} MB")
        raw = b"".join([start, *entries])
        data = self._deflate.compress(raw) + self._deflate.flush(zlib.Z_SYNC_FLUSH)
        self._crc = zlib.crc32(data, self._crc)
        head = _FRAME.pack(len(data), _size_check(len(data)), self._crc)
        left, self._unwritten = self._unwritten + head + data, b""
        while left:
            left = left[self._file.write(left) :]

    def close(self) -> None:
        self._entries = []
        self._file.close()


class FrameReader:
    """It opens the file only to fetch a chunk, so nothing has to close it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise RecordingError(f"{path} is not a Pings recording: it is not a plain file")
        self._size = status.st_size
        self._chunk_start, self._chunk = 0, b""
        self._offset = _HEADER.size
        self._inflate = zlib.decompressobj(_RAW_DEFLATE)
        self._deltas = Deltas()
        self.version = self._read_header()
        self._crc = _first_crc(self.version)

    @property
    def progress(self) -> float:
        return min(self._offset / self._size, 1.0)

    def fork(self) -> Self:
        """Another reader, which goes on from the same place."""
        other = copy.copy(self)
        other._inflate, other._deltas = self._inflate.copy(), self._deltas.fork()
        return other

    def damaged(self, problem: str) -> RecordingError:
        return RecordingError(f"{self.path} is damaged near byte {self._offset}: {problem}")

    def read(self) -> list[Any] | None:
        """The next frame's entries, or None if no whole frame is left."""
        head = self._bytes(self._offset, _FRAME.size)
        if len(head) < _FRAME.size or (not any(head) and self._only_zeros_follow()):
            return None
        size, size_check, crc = _FRAME.unpack(head)
        if size_check != _size_check(size) or size > 2 * MOST_FRAME_BYTES:
            raise self.damaged("a frame's size is wrong")
        data = self._bytes(self._offset + _FRAME.size, min(size, self._size))
        if len(data) < size:
            return None
        if zlib.crc32(data, self._crc) != crc:
            raise self.damaged("a frame's checksum is wrong")
        entries = self._unpack(data)
        self._offset, self._crc = self._offset + _FRAME.size + size, crc
        return entries

    def is_at_end(self) -> bool:
        return not self._bytes(self._offset, 1)

    def _bytes(self, start: int, count: int) -> bytes:
        """Fewer if the file ends first."""
        if not 0 <= start - self._chunk_start <= len(self._chunk) - count:
            with self.path.open("rb") as file:
                file.seek(start)
                self._chunk_start, self._chunk = start, file.read(max(count, _CHUNK_BYTES))
        start -= self._chunk_start
        return self._chunk[start : start + count]

    def _read_header(self) -> int:
        header = self._bytes(0, _HEADER.size)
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
            self._check_size(size := len(raw))
            entries = decode(raw)
        except (zlib.error, WireError) as error:
            raise self.damaged(str(error)) from None
        if not isinstance(entries, list):
            raise self.damaged("a frame is not a list")
        for entry in entries:
            try:
                size += self._deltas.unpack(entry)
            except ValueError as error:
                raise self.damaged(f"the packed rows of {entry[0]} are wrong: {error}") from None
            self._check_size(size)
        return entries

    def _check_size(self, size: int) -> None:
        if size > MOST_FRAME_BYTES:
            raise self.damaged(f"a frame holds more than {MOST_FRAME_BYTES >> 20} MB")

    def _only_zeros_follow(self) -> bool:
        """After a power cut, a file system may leave the unwritten end of a file as zeros."""
        starts = range(self._offset, self._size, _CHUNK_BYTES)
        return not any(self._bytes(start, _CHUNK_BYTES).strip(b"\0") for start in starts)
