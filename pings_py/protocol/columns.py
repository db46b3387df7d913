"""Rows kept as named numpy columns: the shape of commands, replies and all state."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, ClassVar, Self, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from .ids import NO_ID
from .typed import (
    Bool,
    Int,
    byte_count,
    flags,
    int64s,
    is_like,
    native,
    new_int64s,
    repeat_row,
    take_rows,
)

Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Objects: TypeAlias = NDArray[np.object_]

NO_INTS: Ints = np.empty(0, np.int64)
_Rows = TypeVar("_Rows", bound="Columns")
_TRUE = np.ones(1, bool)


class Column:
    """One declared column. It takes memory and time only once it is given or read."""

    name: str

    def __init__(self, dtype: type, default: object, width: int) -> None:
        self.dtype = np.dtype(dtype)
        self.default = default
        self.shape = (width,) if width else ()
        self.blank: NDArray[Any] = np.empty((1, *self.shape), dtype)
        """One row of the default."""
        self.blank.fill(default)

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, rows: Columns | None, owner: type) -> Any:
        if rows is None:
            return self
        values = rows.arrays[self.name] = repeat_row(self.blank, rows.size)
        return values

    def filled(self, size: int) -> NDArray[Any]:
        return repeat_row(self.blank, size)

    def is_blank(self, values: NDArray[Any]) -> bool:
        if self.dtype != object:
            return values.tobytes() == self.blank.tobytes() * len(values)
        if self.default == ():
            return not any(map(len, values))
        return all(value == self.default for value in values)

    def convert(self, values: Any) -> NDArray[Any]:
        """The values as a contiguous array of this column's dtype and shape."""
        if self.dtype == object and not (type(values) is np.ndarray and values.dtype == object):
            # np.asarray would turn a list of equally long lists into a matrix.
            return np.fromiter(values, object, len(values))
        array = np.asarray(values, self.dtype)
        if array.ndim != len(self.shape) + 1 or array.shape[1:] != self.shape:
            if array.shape != (0,):
                raise ValueError(f"column {self.name} can't have the shape {array.shape}")
            return self.filled(0)
        return np.ascontiguousarray(array)


def column(dtype: type, default: object = 0, width: int = 0) -> Any:
    return Column(dtype, default, width)


@native
class Arrays:
    """The part of `Columns` that compiled code reaches at no cost."""

    __slots__ = ("__dict__", "arrays", "size")
    declared: ClassVar[dict[str, Column]] = {}
    blanks: ClassVar[dict[str, NDArray[Any]]] = {}
    """For each column, one or more rows of its default."""
    arrays: dict[str, Any]
    """Exactly the columns that exist so far, so that a feature that nobody uses costs nothing.
    It is the instance's `__dict__` too."""
    size: Int

    @native
    def has(self, name: str) -> Bool:
        """False only if the column is its default in every row."""
        return name in self.arrays

    @native
    def read(self, name: str) -> NDArray[Any]:
        """The column's values, without making it exist."""
        values: NDArray[Any] | None = self.arrays.get(name)
        return repeat_row(self.declared[name].blank, self.size) if values is None else values

    @native
    def peek(self, name: str) -> NDArray[Any]:
        """As `read`, but quicker: it may have more rows, and nobody may write to it."""
        values: NDArray[Any] | None = self.arrays.get(name)
        if values is None:
            values = self.blanks[name]
            if len(values) < self.size:
                values = self.blanks[name] = self.declared[name].filled(2 * self.size)
        return values

    @native
    def take(self, index: Ints) -> Self:
        rows: Self = _take(self, type(self), index)
        return rows

    @native
    def take_as(self, kind: type[_Rows], index: Ints) -> _Rows:
        """Only the columns that a base class declares."""
        rows: _Rows = _take(self, kind, index)
        return rows

    @native
    def keep(self, mask: Bools) -> Self:
        index = indices_where(mask)
        return self if len(index) == self.size else self.take(index)

    @native
    def alias(self) -> Self:
        """The same arrays, in rows to which columns can be added apart."""
        rows: Self = wrap(type(self), self.size, self.arrays.copy())
        return rows

    @native
    def nbytes(self) -> Int:
        size: Int = 0
        for values in self.arrays.values():
            size += byte_count(values)
        return size


class Columns(Arrays):
    """Equally long columns. One that was left out reads as its default in every row.

    Each is contiguous and has its declared dtype, which whoever assigns one must keep to.
    """

    def __init_subclass__(cls) -> None:
        cls.declared = {
            name: value
            for base in reversed(cls.__mro__)
            for name, value in vars(base).items()
            if isinstance(value, Column)
        }
        cls.blanks = {name: declared.blank for name, declared in cls.declared.items()}

    def __init__(self, **given: Any) -> None:
        self.size = _conform(type(self), given)
        self.arrays = self.__dict__ = given

    @classmethod
    def of(cls, size: int, arrays: dict[str, Any]) -> Self:
        """Rows that keep this very dict, and have a size even if it is empty."""
        _conform(cls, arrays)
        rows: Self = wrap(cls, size, arrays)
        return rows

    @classmethod
    def from_rows(cls, rows: Iterable[Mapping[str, object]]) -> Self:
        rows = list(rows)
        names = dict.fromkeys(name for row in rows for name in row)
        blanks = {name: cls.declared[name].filled(1)[0] for name in names}
        return cls(**{name: [row.get(name, blanks[name]) for row in rows] for name in names})

    @classmethod
    def join(cls, parts: list[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        names = dict.fromkeys(name for part in parts for name in part.arrays)
        arrays = {name: np.concatenate([part.read(name) for part in parts]) for name in names}
        return cls.of(sum(part.size for part in parts), arrays)

    def to_rows(self, *names: str) -> Iterator[dict[str, Any]]:
        """Plain values of these columns, or of all."""
        columns = {name: self.read(name).tolist() for name in names or self.declared}
        return (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))

    def copy(self) -> Self:
        return self.of(self.size, {name: values.copy() for name, values in self.arrays.items()})

    def __deepcopy__(self, _: object) -> Self:
        """No object in a column ever changes, so there is no need to visit each."""
        return self.copy()

    def __repr__(self) -> str:
        columns = ", ".join(f"{name}={values.tolist()}" for name, values in self.arrays.items())
        return f"{type(self).__name__}({columns})"


class Identified(Columns):
    id: Ints = column(np.int64, NO_ID)


@native
def rows_from(kind: type[Columns], arrays: dict[str, Any]) -> Any:
    """`kind(**arrays)` in half the time, keeping this very dict."""
    return wrap(kind, _conform(kind, arrays), arrays)


@native
def _conform(kind: type[Columns], arrays: dict[str, Any]) -> Int:
    """Convert the arrays that aren't yet as declared, and return their length."""
    blanks = kind.blanks
    size: Int = -1
    for name, values in arrays.items():
        try:
            blank = blanks[name]
        except KeyError:
            raise ValueError(f"{kind.__name__} has no column {name!r}") from None
        if not is_like(values, blank):
            values = arrays[name] = kind.declared[name].convert(values)  # noqa: PLW2901
        length: Int = len(values)
        if 0 <= size != length:
            raise ValueError(f"the columns of {kind.__name__} differ in length")
        size = length
    return max(size, 0)


@native
def _take(rows: Arrays, kind: type[Arrays], index: Ints) -> Any:
    index, arrays = as_int64s(index), {}
    declared = None if kind is type(rows) else kind.declared
    for name, values in rows.arrays.items():
        if declared is None or name in declared:
            arrays[name] = take_rows(values, index)
    return wrap(kind, len(index), arrays)


@native
def wrap(kind: type[Arrays], size: Int, arrays: dict[str, Any]) -> Any:
    """Rows of arrays that are known to be as declared."""
    rows: Arrays = kind.__new__(kind)
    rows.size = size
    rows.arrays = rows.__dict__ = arrays
    return rows


@native
def as_int64s(values: Ints) -> Ints:
    """Fit for a view."""
    return values if is_like(values, NO_INTS) else np.ascontiguousarray(values, np.int64)


@native
def kept(values: NDArray[Any], mask: Bools) -> NDArray[Any]:
    """`values[mask]`, or the very array if that is all of it."""
    is_set = flags(mask)
    for row in range(len(is_set)):
        if not is_set[row]:
            return take_rows(values, indices_where(mask))
    return values


@native
def indices_where(mask: Bools) -> Ints:
    is_set = flags(mask)
    count: Int = 0
    for row in range(len(is_set)):
        count += is_set[row] != 0
    indices = new_int64s(count)
    found = int64s(indices)
    count = 0
    for row in range(len(is_set)):
        if is_set[row]:
            found[count] = row
            count += 1
    return indices


def expand(starts: Ints, counts: Ints) -> Ints:
    """The concatenation of range(start, start + count) for each."""
    ends = np.add.accumulate(counts)  # Quicker to set up than `cumsum`.
    indices: Ints = np.arange(ends.item(-1) if len(ends) else 0, dtype=np.int64)
    indices += (starts - ends + counts).repeat(counts)
    return indices


@native
def all_true(size: int) -> Bools:
    return repeat_row(_TRUE, size)
