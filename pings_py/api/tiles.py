"""A level's walls, as a grid of tiles."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..protocol import checks
from ..protocol.columns import Ints, as_int64s
from ..protocol.constants import MOST_CELLS, SKIN
from ..protocol.tiles import PaintTiles, PutTiles
from .tables.host import Entry, Host

_Shares: TypeAlias = tuple[float, ...]
"""What a cell lets pass: its transmission, and its shares of sight and of scent."""
_OF_SENSES = ("sight_transmission", "scent_transmission")

_OPEN, _SOLID = (1.0, 1.0, 1.0), (0.0, 0.0, 0.0)
_MOST_KINDS = 1 << 16
_LONGEST_SIDE = 1 << 15
_TOO_VARIED = f"the cells may have at most {_MOST_KINDS:,} different values; round them"


class Tiles:
    """Walls to rays, and the map by which a `Sound` goes round them. Made by `World.add_tiles`."""

    def __init__(
        self,
        host: Host,
        grids: dict[str, ArrayLike | None],
        cell_size: object,
        origin: Any,
        plane: object,
    ) -> None:
        size = checks.finite_amount("cell_size", cell_size)
        if not 1e-6 <= size <= 1e12:
            raise ValueError(f"cell_size must be from 1e-6 to 1e12, not {cell_size!r}")
        x, y = _pair("origin", origin)
        is_upright = _is_upright(host, plane)
        kinds, shares = _as_kinds(_as_grids(grids))
        frame = x + size / 2, y + size / 2, size, 0.0, 0.0, size
        self._entry = _TilesEntry(
            host, self, is_upright=is_upright, frame=frame, skin=min(SKIN, size / 10)
        )
        self._entry.fill(kinds, shares)

    def set_cell(
        self,
        column: int,
        row: int,
        transmission: float,
        *,
        sight_transmission: float | None = None,
        scent_transmission: float | None = None,
    ) -> None:
        """Change one cell. Its shares of sight and scent are its `transmission`, unless given."""
        rows, columns = self._entry.kinds.shape
        column = checks.whole("column", column, 0, columns - 1)
        row = checks.whole("row", row, 0, rows - 1)
        plain = _share("transmission", transmission)
        given = zip(_OF_SENSES, (sight_transmission, scent_transmission), strict=True)
        sight, scent = (plain if share is None else _share(field, share) for field, share in given)
        self._entry.set_cell(column, row, (plain, sight, scent))

    def remove(self) -> None:
        """Take its walls out of the world."""
        self._entry.remove()


class _TilesEntry(Entry[Tiles]):
    put = PutTiles

    def fill(self, kinds: NDArray[np.uint16], shares: list[_Shares]) -> None:
        self.kinds, self._shares = kinds, shares
        self._kind_of = {each: kind for kind, each in enumerate(shares)}
        self._counts = np.bincount(kinds.ravel(), minlength=len(shares)).tolist()
        self._counts[0] += 1  # The open kind is never given up.
        self._unused: list[int] = []
        self._unsent: dict[tuple[int, int, int], tuple[int, bytes]] = {}
        self._paint(0, 0, kinds)

    def set_cell(self, column: int, row: int, shares: _Shares) -> None:
        before = self.kinds.item(row, column)
        if shares == self._shares[before]:
            return
        kind = self._kind_of[shares] if shares in self._kind_of else self._new_kind(shares)
        self._counts[kind] += 1
        self._counts[before] -= 1
        if not self._counts[before]:  # Or a door that slides would use up the kinds.
            self._unused.append(self._kind_of.pop(self._shares[before]))
        self.kinds[row, column] = kind
        self._paint(column, row, self.kinds[row : row + 1, column : column + 1])

    def row(self) -> dict[str, object]:
        plain, sight, scent = np.array(self._shares, np.float64).T
        no_outline = np.zeros(len(plain), np.float64)
        kinds = np.stack([plain, plain, sight, scent, plain, no_outline, no_outline], 1)
        return self.fixed | {"name": "the grid", "kinds": kinds.ravel()}

    def _new_kind(self, shares: _Shares) -> int:
        if not self._unused:
            if len(self._shares) == _MOST_KINDS:
                raise ValueError(_TOO_VARIED)
            self._unused.append(len(self._shares))
            self._shares.append(shares)
            self._counts.append(0)
        kind = self._kind_of[shares] = self._unused.pop()
        self._shares[kind] = shares
        self.changed()
        return kind

    def _paint(self, column: int, row: int, kinds: NDArray[np.uint16]) -> None:
        if not self._unsent:
            self.host.after_puts.append(self._send)
        self._unsent[column, row, kinds.size] = kinds.shape[1], kinds.tobytes()

    def _send(self) -> None:
        unsent, self._unsent = self._unsent, {}
        u, v, _ = zip(*unsent, strict=True)
        width, cells = zip(*unsent.values(), strict=True)
        self.host.tell(PaintTiles(id=[self.id] * len(u), u=u, v=v, width=width, cells=cells))


def _share(field: str, value: object) -> float:
    """As in a grid, True is open and False is solid."""
    return float(value) if isinstance(value, bool | np.bool_) else checks.share(field, value)


def _pair(field: str, value: Any) -> tuple[float, float]:
    try:
        x, y = value
    except (TypeError, ValueError):
        raise checks.wrong_type(field, "two numbers", value) from None
    return checks.point(field, (x, y, 0.0))[:2]


def _is_upright(host: Host, plane: object) -> bool:
    if checks.text("plane", plane) not in ("xz", "xy"):
        raise ValueError(f'plane must be "xz" or "xy", not {plane!r:.60}')
    for other in host.registry(_TilesEntry).by_index:
        if other and other.fixed["is_upright"] != (plane == "xy"):
            raise ValueError(f"plane can't be {plane!r}: this world's tiles lie in the other plane")
    return plane == "xy"


def _as_grids(given: dict[str, ArrayLike | None]) -> list[NDArray[Any]]:
    plain = _as_grid("transmission", given["transmission"])
    grids = [plain]
    for field in _OF_SENSES:
        grids.append(plain if given[field] is None else _as_grid(field, given[field]))
        if grids[-1].shape != plain.shape:
            raise ValueError(
                f"{field} must have the shape of transmission, {plain.shape}, not {grids[-1].shape}"
            )
    return grids


def _as_grid(field: str, values: Any) -> NDArray[Any]:
    try:
        lengths = [len(values), len(values[0]) if len(values) else 0]
    except (TypeError, LookupError):
        raise checks.wrong_type(field, "rows of numbers", values) from None
    if not 0 < lengths[0] * lengths[1] <= MOST_CELLS or max(lengths) > _LONGEST_SIDE:
        raise ValueError(
            f"{field} must have from 1 to {MOST_CELLS:,} cells (4,096 x 4,096), and at most "
            f"{_LONGEST_SIDE:,} along a side, not {lengths[1]:,} x {lengths[0]:,}"
        )
    for number, row in enumerate(() if isinstance(values, np.ndarray) else values):
        if hasattr(row, "__len__") and len(row) != lengths[1]:
            raise ValueError(
                f"{field} is ragged: row {number} has {len(row)} cells, but row 0 has {lengths[1]}"
            )
    try:
        grid = np.asarray(values)
    except ValueError:
        grid = np.empty(0, object)
    if grid.ndim != 2 or grid.dtype.kind not in "biuf":
        raise checks.wrong_type(field, "rows of numbers", values)
    if not (is_share := (grid >= 0) & (grid <= 1)).all():
        row, column = divmod(int(is_share.argmin()), lengths[1])
        raise ValueError(f"{field}[{row}][{column}] must be from 0 to 1, not {grid[row, column]}")
    return grid


def _as_kinds(grids: list[NDArray[Any]]) -> tuple[NDArray[np.uint16], list[_Shares]]:
    """The kind of each cell, and the shares of each kind."""
    plain = grids[0]
    others = [grid for grid in grids if grid is not plain]
    is_rare = (plain > 0) & (plain < 1)
    for grid in others:
        is_rare |= grid != plain
    codes: Ints = np.zeros(np.count_nonzero(is_rare), np.int64)
    for grid in (plain, *others):
        values = np.unique(grid[is_rare])
        codes = codes * len(values) + as_int64s(values.searchsorted(grid[is_rare]))
        codes = as_int64s(np.unique(codes).searchsorted(codes))
    firsts = as_int64s(np.unique(codes, return_index=True)[1])
    if len(firsts) + 2 > _MOST_KINDS:
        raise ValueError(_TOO_VARIED)
    kinds = (plain == 0).astype(np.uint16, order="C")
    kinds[is_rare] = codes + 2
    rare = (grid[is_rare][firsts].astype(np.float64).tolist() for grid in grids)
    return kinds, [_OPEN, _SOLID, *zip(*rare, strict=True)]
