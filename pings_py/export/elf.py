"""Read and rewrite Linux binaries (64-bit ELF), so that an export needs no patchelf or strip."""

import re
import struct
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, replace

MAGIC = b"\x7fELF\x02\x01"

_SEGMENT = struct.Struct("<IIQQQQQQ")
_ENTRY = struct.Struct("<qQ")
_LOAD, _DYNAMIC, _NOTE, _RELRO = 1, 2, 4, 0x6474E552
_NEEDED, _STRINGS, _STRINGS_SIZE, _RPATH, _RUNPATH, _VERSIONS = 1, 5, 10, 15, 29, 0x6FFFFFFE
_READ_AND_WRITE = 6


@dataclass
class _Segment:
    kind: int
    flags: int
    offset: int
    address: int
    physical_address: int
    file_size: int
    memory_size: int
    alignment: int


class Elf:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self.machine: int = struct.unpack_from("<H", data, 18)[0]
        self._table, count = struct.unpack_from("<Q16xH", data, 32)
        self._segments = [
            _Segment(*_SEGMENT.unpack_from(data, self._table + index * _SEGMENT.size))
            for index in range(count)
        ]
        self._entries: list[tuple[int, int]] = []
        self._strings = b""
        for dynamic in self._of_kind(_DYNAMIC):
            entries = _ENTRY.iter_unpack(data[dynamic.offset : dynamic.offset + dynamic.file_size])
            self._entries = [(tag, value) for tag, value in entries if tag]
            values = dict(self._entries)
            start = self._offset_of(values[_STRINGS])
            self._strings = data[start : start + values[_STRINGS_SIZE]]

    @property
    def needed(self) -> list[str]:
        return self._texts(_NEEDED)

    @property
    def search_path(self) -> list[str]:
        paths = self._texts(_RUNPATH) or self._texts(_RPATH)
        return [folder for path in paths for folder in path.split(":") if folder]

    @property
    def oldest_glibc(self) -> tuple[int, ...]:
        minors = re.findall(rb"GLIBC_2\.(\d+)", self._strings)
        return (2, max(map(int, minors), default=0))

    def rewritten(self, search_path: Sequence[str], renamed: Mapping[str, str]) -> bytes:
        """The file without debug data, looking for its libraries in other places and names."""
        data = bytearray(self._data[: max(s.offset + s.file_size for s in self._segments)])
        # The loader reads only segments. The table of sections has gone with the file's end.
        struct.pack_into("<Q", data, 40, 0)
        struct.pack_into("<HH", data, 60, 0, 0)
        if renamed or list(search_path) != self.search_path:
            self._relink(data, search_path, renamed)
        return Elf(bytes(data))._without_holes()

    def _without_holes(self) -> bytes:
        """patchelf leaves the symbols between two segments. Only whole pages can be cut out."""
        data, page = bytearray(self._data), max(s.alignment for s in self._of_kind(_LOAD)) or 1
        used = [(0, 64), (self._table, len(self._segments) * _SEGMENT.size)]
        used += [(segment.offset, segment.file_size) for segment in self._segments]
        end, holes = 0, []
        for start, size in sorted(used):
            holes.append((end, max(start - end, 0) // page * page))
            end = max(end, start + size)

        def moved(offset: int) -> int:
            return offset - sum(size for start, size in holes if start < offset)

        for index, row in enumerate(self._segments):
            fields = astuple(replace(row, offset=moved(row.offset)))
            _SEGMENT.pack_into(data, self._table + index * _SEGMENT.size, *fields)
        struct.pack_into("<Q", data, 32, moved(self._table))
        for start, size in reversed(holes):
            del data[start : start + size]
        return bytes(data)

    def _relink(self, data: bytearray, path: Sequence[str], renamed: Mapping[str, str]) -> None:
        strings = bytearray(self._strings)

        def add(text: str) -> int:
            strings.extend(text.encode() + b"\0")
            return len(strings) - len(text.encode()) - 1

        names = {old: add(new) for old, new in renamed.items()}
        entries = [
            (tag, names.get(self._text(value), value) if tag == _NEEDED else value)
            for tag, value in self._entries
            if tag not in (_RPATH, _RUNPATH, _STRINGS, _STRINGS_SIZE)
        ]
        if path:  # RPATH, unlike RUNPATH, goes before a launcher's LD_LIBRARY_PATH
            entries.append((_RPATH, add(":".join(path))))
        self._rename_in_versions(data, names)
        self._append(data, entries, strings)

    def _rename_in_versions(self, data: bytearray, names: Mapping[str, int]) -> None:
        address = dict(self._entries).get(_VERSIONS)
        while address:
            offset = self._offset_of(address)
            name, _, step = struct.unpack_from("<III", data, offset + 4)
            struct.pack_into("<I", data, offset + 4, names.get(self._text(name), name))
            address = step and address + step

    def _append(self, data: bytearray, entries: list[tuple[int, int]], strings: bytearray) -> None:
        """Neither table can grow in place, so both move to a new segment at the file's end."""
        loads = self._of_kind(_LOAD)
        page = max(load.alignment for load in loads)
        data.extend(bytes(-len(data) % _ENTRY.size))
        end = max(load.address + load.memory_size for load in loads)
        offset, address = len(data), end + -end % page + len(data) % page
        table_size = (len(entries) + 3) * _ENTRY.size
        entries += [(_STRINGS, address + table_size), (_STRINGS_SIZE, len(strings)), (0, 0)]
        data.extend(b"".join(_ENTRY.pack(*entry) for entry in entries) + strings)

        def new(kind: int, size: int, alignment: int) -> _Segment:
            return _Segment(kind, _READ_AND_WRITE, offset, address, address, size, size, alignment)

        # The new segment takes the row of one that the program runs without.
        spare = (self._of_kind(_NOTE) + self._of_kind(_RELRO))[0]
        rows = [row for row in self._segments if row is not spare]
        rows.insert(rows.index(loads[-1]) + 1, new(_LOAD, len(data) - offset, page))
        for index, row in enumerate(rows):
            fields = astuple(new(_DYNAMIC, table_size, 8) if row.kind == _DYNAMIC else row)
            _SEGMENT.pack_into(data, self._table + index * _SEGMENT.size, *fields)

    def _of_kind(self, kind: int) -> list[_Segment]:
        return [segment for segment in self._segments if segment.kind == kind]

    def _offset_of(self, address: int) -> int:
        load = [load for load in self._of_kind(_LOAD) if load.address <= address][-1]
        return address - load.address + load.offset

    def _texts(self, wanted: int) -> list[str]:
        return [self._text(value) for tag, value in self._entries if tag == wanted]

    def _text(self, start: int) -> str:
        return self._strings[start : self._strings.index(0, start)].decode()
