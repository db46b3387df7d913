"""The grids of tiles, with their cells.

Cells are kept in chunks that never change: an edit makes new ones for what it touches, and shares
the others with the copies that history and snapshots hold. A chunk that is all open is left out.
"""

from typing import Any, Self, TypeAlias

import numpy as np

from ...protocol.columns import Ints, Objects, column
from ...protocol.constants import MOST_CELLS
from ...protocol.ids import INDEX_MASK
from ...protocol.tiles import PaintTiles, PutTiles, ReadTileMaps
from ...protocol.typed import Bool, Int, Int32s, Int64s, int32s, int64s, native
from .table import JournaledTable

Chunks: TypeAlias = dict[int, dict[int, Any]]
"""By v and then by u, both in chunks: the bytes of the cells' kinds."""

CHUNK_BITS = 5
_BITS: Int = CHUNK_BITS
_SIDE: Int = 1 << CHUNK_BITS
_ALL_OPEN = bytes(2 << 2 * CHUNK_BITS)
# Hosts refuse more than MOST_CELLS, but thinly scattered cells could still fill the memory.
_MOST_CHUNKS = 4 * MOST_CELLS >> 2 * CHUNK_BITS
_FAR = 1 << 30
_HEADER_BYTES = 2


class Tiles(PutTiles, JournaledTable):
    chunks: Objects = column(object, ())
    low_u: Ints = column(np.int64, _FAR)
    """With the next three, the bounds of the cells that have been given, open or not."""
    low_v: Ints = column(np.int64, _FAR)
    high_u: Ints = column(np.int64, -_FAR)
    high_v: Ints = column(np.int64, -_FAR)

    def frozen(self, earlier: Self | None) -> Self:
        """There are few rows, and their objects are too large to compare."""
        return super().frozen(None)

    def paint(self, rows: PaintTiles) -> None:
        edits: dict[int, _Edit] = {}
        for row in rows.keep(self.holds(rows.id)).to_rows():
            if (index := row["id"] & INDEX_MASK) not in edits:
                edits[index] = _Edit(self, index, False)
            kinds = np.frombuffer(row["cells"], np.uint16).reshape(-1, row["width"])
            edits[index].paint(row["u"], row["v"], kinds)
        for edit in edits.values():
            edit.finish()

    def read_maps(self, rows: ReadTileMaps) -> None:
        for row in rows.keep(self.holds(rows.id)).to_rows():
            index = row["id"] & INDEX_MASK
            names = "tile_keys", "tile_kinds", "layout"
            keys, kinds, layout = (np.array(self.read(name)[index], np.int64) for name in names)
            edit = _Edit(self, index, row["is_whole"])
            edit.read(np.frombuffer(row["data"][_HEADER_BYTES:], np.int32), keys, kinds, layout)
            edit.finish()


@native
class _Edit:
    """Changes to one grid, on drafts of its chunks."""

    _tiles: Tiles
    _index: Int
    _before: Chunks
    _kept: Chunks
    _drafts: dict[tuple[int, int], Ints]
    _low_u: Int
    _low_v: Int
    _high_u: Int
    _high_v: Int

    def __init__(self, tiles: Tiles, index: Int, is_whole: bool) -> None:
        self._tiles, self._index, self._drafts = tiles, index, {}
        self._before = tiles.chunks[index] or {}
        self._kept = {} if is_whole else self._before
        self._low_u = self._low_v = _FAR
        self._high_u = self._high_v = -_FAR
        if not is_whole:
            self._low_u, self._low_v = int(tiles.low_u[index]), int(tiles.low_v[index])
            self._high_u, self._high_v = int(tiles.high_u[index]), int(tiles.high_v[index])

    def paint(self, u: Int, v: Int, kinds: Ints) -> None:
        end_u: Int = u + kinds.shape[1]
        end_v: Int = v + kinds.shape[0]
        self._low_u, self._low_v = min(self._low_u, u), min(self._low_v, v)
        self._high_u, self._high_v = max(self._high_u, end_u - 1), max(self._high_v, end_v - 1)
        for top in range(v >> _BITS << _BITS, end_v, _SIDE):
            for left in range(u >> _BITS << _BITS, end_u, _SIDE):
                first_u, first_v = max(u, left), max(v, top)
                part = kinds[first_v - v : top + _SIDE - v, first_u - u : left + _SIDE - u]
                into = self._draft(left >> _BITS, top >> _BITS)[first_v - top :, first_u - left :]
                into[: part.shape[0], : part.shape[1]] = part

    def read(self, records: Ints, tile_keys: Ints, tile_kinds: Ints, layout: Ints) -> None:
        """A cell has three words: its x and y, its source and atlas x, its atlas y and the rest."""
        words, keys, kinds = int32s(records), int64s(tile_keys), int64s(tile_kinds)
        steps = int64s(layout)
        skips_open: Bool = not self._kept
        cells: Int32s
        chunk_u: Int = _FAR
        chunk_v: Int = _FAR
        kind: Int = 0
        for cell in range(len(words) // 3):
            at: Int = 3 * cell
            x: Int = ((words[at] & 0xFFFF) ^ 0x8000) - 0x8000
            y: Int = words[at] >> 16
            within = 2 * (x & 1) + 4 * (y & 1)
            u = steps[within] + (x >> 1) * steps[8] + (y >> 1) * steps[10]
            v = steps[within + 1] + (x >> 1) * steps[9] + (y >> 1) * steps[11]
            self._low_u, self._low_v = min(self._low_u, u), min(self._low_v, v)
            self._high_u, self._high_v = max(self._high_u, u), max(self._high_v, v)
            if not cell or words[at + 1] != words[at - 2] or words[at + 2] != words[at - 1]:
                kind = _kind_of(keys, kinds, words[at + 1], words[at + 2])
            if not kind and skips_open:
                continue
            if u >> _BITS != chunk_u or v >> _BITS != chunk_v:
                chunk_u, chunk_v = u >> _BITS, v >> _BITS
                draft = self._draft(chunk_u, chunk_v)
                cells = int32s(draft)
            cells[(v & _SIDE - 1) * _SIDE + (u & _SIDE - 1)] = kind

    def finish(self) -> None:
        touched = {v: dict(self._kept.get(v, ())) for v in {v for _, v in self._drafts}}
        for (u, v), draft in self._drafts.items():
            chunk, before = draft.astype(np.uint16).tobytes(), self._before.get(v, {}).get(u, b"")
            if chunk == _ALL_OPEN:
                touched[v].pop(u, None)
            else:
                touched[v][u] = before if chunk == bytes(before) else chunk
        tiles, index = self._tiles, self._index
        tiles.chunks[index] = {
            v: band for v, band in sorted((self._kept | touched).items()) if band
        }
        tiles.low_v[index] = self._low_v
        tiles.high_u[index], tiles.high_v[index] = self._high_u, self._high_v
        tiles.amend(tiles.id[index : index + 1], tiles.low_u, np.array([self._low_u], np.int64))

    @native
    def _draft(self, u: Int, v: Int) -> Ints:
        draft = self._drafts.get((u, v))
        if draft is None:
            if len(self._drafts) == _MOST_CHUNKS:
                raise ValueError(f"the tiles of {self._tiles.name[self._index]} lie too scattered")
            draft = self._drafts[u, v] = np.zeros((_SIDE, _SIDE), np.int32)
            if (chunk := self._kept.get(v, {}).get(u)) is not None:
                draft[:] = np.frombuffer(chunk, np.uint16).reshape(_SIDE, _SIDE)
        return draft


@native
def _kind_of(keys: Int64s, kinds: Int64s, first: Int, second: Int) -> Int:
    tile = (first & 0xFFFF) << 44 | (first >> 16 & 0xFFFF) << 28 | (second & 0xFFFF) << 12
    tile |= second >> 16 & 0xFFF
    key = tile << 3 | second >> 28 & 7
    low: Int = 0
    high: Int = len(keys)
    while low < high:
        middle = (low + high) >> 1
        if keys[middle] <= key:
            low = middle + 1
        else:
            high = middle
    return kinds[low - 1] if low and keys[low - 1] >> 3 == tile else 0
