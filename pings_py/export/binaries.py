"""What a program or library of any desktop platform runs on, and which libraries it needs."""

import re
import struct
from dataclasses import dataclass
from pathlib import Path

from pings_py.export import elf, macho
from pings_py.export.target import ExportError, Target

_NAME = re.compile(r"\.(so(\.\d+)*|dylib|dll|pyd)$", re.IGNORECASE)
_ELF_MACHINES = {62: "x86_64", 183: "arm64"}
_PE_MACHINES = {0x8664: "x86_64", 0xAA64: "arm64"}
_OTHER = "of another architecture"


@dataclass(frozen=True)
class Binary:
    target: Target
    needed: list[str]
    search_path: list[str]


def is_library(file: Path) -> bool:
    return bool(_NAME.search(file.name))


def read_binary(file: Path) -> Binary:
    return binary_of(file.read_bytes(), file)


def binary_of(data: bytes, file: Path | str) -> Binary:
    try:
        if data.startswith(elf.MAGIC):
            image = elf.Elf(data)
            machine = _ELF_MACHINES.get(image.machine, _OTHER)
            return Binary(Target("linux", frozenset([machine])), image.needed, image.search_path)
        if data.startswith(b"MZ"):
            return _read_windows(data)
        if data.startswith(macho.MAGICS):
            machines = frozenset(macho.architecture(part) or _OTHER for part in macho.slices(data))
            return Binary(Target("macos", machines), macho.needed(data), [])
    except (struct.error, LookupError, ValueError) as error:
        raise ExportError(f"{file} is damaged") from error
    raise ExportError(f"{file} is not a 64-bit program or library")


def _read_windows(data: bytes) -> Binary:
    (header,) = struct.unpack_from("<I", data, 0x3C)
    machine, section_count, options_size = struct.unpack_from("<HH12xH", data, header + 4)
    target = Target("windows", frozenset([_PE_MACHINES.get(machine, _OTHER)]))
    if machine not in _PE_MACHINES:
        return Binary(target, [], [])
    table = header + 24 + options_size
    sections = [struct.unpack_from("<12xI4xI", data, table + 40 * i) for i in range(section_count)]

    def offset_of(address: int) -> int:
        start, offset = max(section for section in sections if section[0] <= address)
        return int(address - start + offset)

    needed = []
    (imports,) = struct.unpack_from("<I", data, header + 24 + 120)
    while imports and (name := struct.unpack_from("<I", data, offset_of(imports) + 12)[0]):
        needed.append(_text(data, offset_of(name)))
        imports += 20
    return Binary(target, needed, [])


def _text(data: bytes, start: int) -> str:
    return data[start : data.index(0, start)].decode()
