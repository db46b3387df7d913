"""Read, rewrite and sign Mac binaries (64-bit Mach-O), so that an export needs no Xcode."""

import hashlib
import struct
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager

_THIN, _FAT = b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"
MAGICS = (_THIN, _FAT)

_MACHINES = {0x01000007: "x86_64", 0x0100000C: "arm64"}
_HEADER_SIZE, _PROGRAM = 32, 2
_SEGMENT, _SIGNATURE, _SOURCE_VERSION = 0x19, 0x1D, 0x2A
_LOADS = (0xC, 0x8000001F)  # a library that it needs, and one that it passes on
_VERSION_AT = {0x24: 8, 0x32: 12}  # the old command for the oldest macOS, and the new one
_SECTION_SIZE, _SEGMENT_SIZE = 80, 72
_PAGE_BITS, _HASHED_PAGE_BITS = 14, 12

_SUPER_BLOB = struct.Struct(">5I")
_DIRECTORY = struct.Struct(">9I4B24x3Q")
_AD_HOC_AS_BY_A_LINKER, _SHA_256, _HASH_SIZE = 0x20002, 2, 32


class NoRoomError(ValueError):
    """The commands would run into the code that follows them."""


def slices(data: bytes) -> list[bytes]:
    """The binary for each processor."""
    if not data.startswith(_FAT):
        return [data]
    (count,) = struct.unpack_from(">I", data, 4)
    spans = [struct.unpack_from(">II", data, 16 + 20 * index) for index in range(count)]
    return [data[start : start + size] for start, size in spans]


def joined(parts: Sequence[bytes]) -> bytes:
    """One binary out of one for each processor, as `lipo -create` makes it."""
    if len(parts) == 1:
        return parts[0]
    page = 1 << _PAGE_BITS
    header, body = _FAT + struct.pack(">I", len(parts)), b""
    for part in parts:
        body += bytes(-len(body) % page)
        machine = struct.unpack_from("<II", part, 4)
        header += struct.pack(">5I", *machine, page + len(body), len(part), _PAGE_BITS)
        body += part
    return header.ljust(page, b"\0") + body


def architecture(part: bytes) -> str | None:
    return _MACHINES.get(struct.unpack_from("<I", part, 4)[0])


def thinned(data: bytes, architectures: Collection[str]) -> bytes:
    """Without the other processors' code. Empty if it has only that."""
    kept = [part for part in slices(data) if architecture(part) in architectures]
    return joined(kept) if kept else b""


def needed(data: bytes) -> list[str]:
    names = (_library_of(command) for part in slices(data) for command in _commands(part))
    return list(dict.fromkeys(filter(None, names)))


def oldest_macos(data: bytes) -> tuple[int, ...]:
    """The oldest version on which it runs with any of its processors."""
    versions = [
        struct.unpack_from("<I", command, _VERSION_AT[_kind(command)])[0]
        for part in slices(data)
        for command in _commands(part)
        if _kind(command) in _VERSION_AT
    ]
    return divmod(max(versions, default=0) >> 8, 256)


def relinked(data: bytes, renamed: Mapping[str, str]) -> bytes:
    """Looking for its libraries under other names. It has to be signed again."""
    return joined([_relinked(part, renamed) for part in slices(data)]) if renamed else data


def signed(data: bytes, name: str) -> bytes:
    """With an ad hoc signature in place of any other. Apple's processors run nothing without."""
    return joined([_signed(part, name.encode() + b"\0") for part in slices(data)])


def _relinked(part: bytes, renamed: Mapping[str, str]) -> bytes:
    image = bytearray(part)
    with _editing(image) as commands:
        for command in commands:
            if name := renamed.get(_library_of(command)):
                (start,) = struct.unpack_from("<I", command, 8)
                command[start:] = name.encode()
                command.extend(bytes(8 - len(command) % 8))
                struct.pack_into("<I", command, 4, len(command))
    return bytes(image)


def _signed(part: bytes, name: bytes) -> bytes:
    """The signature ends the last segment, and has a hash of each page before it."""
    page = 1 << _HASHED_PAGE_BITS
    image = bytearray(part)
    with _editing(image) as commands:
        segments = {bytes(c[8:24]).rstrip(b"\0"): c for c in commands if _kind(c) == _SEGMENT}
        tail = segments[b"__LINKEDIT"]
        tail_start, end = struct.unpack_from("<QQ", tail, 40)
        end += tail_start
        for old in [command for command in commands if _kind(command) == _SIGNATURE]:
            (end,) = struct.unpack_from("<I", old, 8)
            commands.remove(old)
        image[end:] = bytes(-end % 16)
        pages = -(-len(image) // page)
        hashes_at = _DIRECTORY.size + len(name)
        directory_size = hashes_at + pages * _HASH_SIZE
        size = _SUPER_BLOB.size + directory_size
        commands.append(bytearray(struct.pack("<4I", _SIGNATURE, 16, len(image), size)))
        tail_size = len(image) + size - tail_start
        in_memory = tail_size + -tail_size % (1 << _PAGE_BITS)
        struct.pack_into("<3Q", tail, 32, in_memory, tail_start, tail_size)
    directory = _DIRECTORY.pack(
        *(0xFADE0C02, directory_size, 0x20400, _AD_HOC_AS_BY_A_LINKER),
        *(hashes_at, _DIRECTORY.size, 0, pages, len(image)),
        *(_HASH_SIZE, _SHA_256, 0, _HASHED_PAGE_BITS),
        *struct.unpack_from("<QQ", segments[b"__TEXT"], 40),
        struct.unpack_from("<I", image, 12)[0] == _PROGRAM,
    )
    hashes = (hashlib.sha256(image[at : at + page]).digest() for at in range(0, len(image), page))
    blob = _SUPER_BLOB.pack(0xFADE0CC0, size, 1, 0, _SUPER_BLOB.size)
    return b"".join([image, blob, directory, name, *hashes])


@contextmanager
def _editing(image: bytearray) -> Iterator[list[bytearray]]:
    """Gives the commands, and then writes them back."""
    commands = _commands(image)
    old_size = sum(map(len, commands))
    yield commands
    room = _first_section(commands, len(image)) - _HEADER_SIZE
    if sum(map(len, commands)) > room:  # nothing reads this one
        commands = [command for command in commands if _kind(command) != _SOURCE_VERSION]
    table = b"".join(commands)
    if len(table) > room:
        raise NoRoomError("it has no room for more load commands")
    struct.pack_into("<II", image, 16, len(commands), len(table))
    table = table.ljust(old_size, b"\0")
    image[_HEADER_SIZE : _HEADER_SIZE + len(table)] = table


def _first_section(commands: list[bytearray], end: int) -> int:
    offsets = [
        struct.unpack_from("<I", command, section + 48)[0]
        for command in commands
        if _kind(command) == _SEGMENT
        for section in range(_SEGMENT_SIZE, len(command), _SECTION_SIZE)
    ]
    return int(min(filter(None, offsets), default=end))


def _commands(part: bytes | bytearray) -> list[bytearray]:
    commands, offset = [], _HEADER_SIZE
    for _ in range(struct.unpack_from("<I", part, 16)[0]):
        (size,) = struct.unpack_from("<I", part, offset + 4)
        if size < 8:
            raise ValueError("a load command is too short")
        commands.append(bytearray(part[offset : offset + size]))
        offset += size
    return commands


def _kind(command: bytearray) -> int:
    return int.from_bytes(command[:4], "little")


def _library_of(command: bytearray) -> str:
    if _kind(command) not in _LOADS:
        return ""
    (start,) = struct.unpack_from("<I", command, 8)
    return command[start : command.index(0, start)].decode()
