"""The bytes that peers exchange. A message is a row of entries, each of which starts with its kind.

Reading gives plain values or a WireError, whatever the bytes.
"""

from __future__ import annotations

import struct
from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

from ...formats.saves.values import map_leaves
from ...protocol.godot_types import RID, ObjectId, Vector3
from ...protocol.variant import WireError, decode, encode

_HELLO, _EMIT, _MOVE, _STOP, _CALL, _ANSWER, _REPATH, _PART = range(1, 9)
_HEADS = {
    _HELLO: struct.Struct("<B8s"),
    _EMIT: struct.Struct("<BIHIB4f"),
    _MOVE: struct.Struct("<BI4f"),
    _STOP: struct.Struct("<BI"),
    _CALL: struct.Struct("<B"),
    _ANSWER: struct.Struct("<B8s"),
    _REPATH: struct.Struct("<BI"),
    _PART: struct.Struct("<BII"),
}
_SIZE = struct.Struct("<H")
_PLACED, _IS_2D = 1, 2


class Hello(NamedTuple):
    fingerprint: bytes
    is_answer: bool


class Emit(NamedTuple):
    number: int
    type: int
    origin: int
    placed: bool
    is_2d: bool
    position: Vector3
    radius: float
    source: str
    changes: dict[int, Any]
    """The fields that differ from the type's defaults, by their index."""


class Move(NamedTuple):
    number: int
    position: Vector3
    radius: float


class Repath(NamedTuple):
    """A ping's source is at another path, or with none has left the tree."""

    number: int
    source: str


class Stop(NamedTuple):
    number: int


class Call(NamedTuple):
    path: str
    method: str
    arguments: list[Any]


class Part(NamedTuple):
    """A piece of an entry that is too big for one message."""

    total: int
    start: int
    data: bytes


Entry: TypeAlias = Hello | Emit | Move | Repath | Stop | Call | Part


def write(entry: Entry) -> bytes:
    match entry:
        case Hello():
            return _HEADS[_HELLO].pack(_ANSWER if entry.is_answer else _HELLO, entry.fingerprint)
        case Move():
            return _HEADS[_MOVE].pack(_MOVE, entry.number, *entry.position, entry.radius)
        case Repath():
            return _HEADS[_REPATH].pack(_REPATH, entry.number) + _sized(entry.source.encode())
        case Part():
            return _HEADS[_PART].pack(_PART, entry.total, entry.start) + _sized(entry.data)
        case Stop():
            return _HEADS[_STOP].pack(_STOP, entry.number)
        case Call():
            return bytes([_CALL]) + _sized(encode(_plain(list(entry))))
    flags = _PLACED * entry.placed | _IS_2D * entry.is_2d
    head = _HEADS[_EMIT].pack(_EMIT, *entry[:3], flags, *entry.position, entry.radius)
    changes = encode(_plain(entry.changes)) if entry.changes else b""
    return head + _sized(entry.source.encode()) + _sized(changes)


def read(message: bytes) -> list[Entry]:
    try:
        return list(_Reader(message).entries())
    except (struct.error, KeyError, UnicodeError):
        raise WireError("it is cut short, or of no known kind") from None


class _Reader:
    def __init__(self, message: bytes) -> None:
        self._message, self._at = message, 0

    def entries(self) -> Iterator[Entry]:
        while self._at < len(self._message):
            kind, *head = self._take(_HEADS[self._message[self._at]])
            if kind == _EMIT:
                yield self._emit(head)
            elif kind == _MOVE:
                yield Move(head[0], Vector3(*head[1:4]), head[4])
            elif kind == _CALL:
                yield self._call()
            elif kind == _REPATH:
                yield Repath(head[0], _node_path(self._take_sized().decode()))
            elif kind == _PART:
                yield Part(head[0], head[1], self._take_sized())
            else:
                yield Stop(*head) if kind == _STOP else Hello(head[0], kind == _ANSWER)

    def _emit(self, head: list[Any]) -> Emit:
        number, kind, origin, flags, *position, radius = head
        source, raw = _node_path(self._take_sized().decode()), self._take_sized()
        changes = _plain(decode(raw)) if raw else {}
        if not isinstance(changes, dict):
            raise WireError("a ping's fields are no dictionary")
        placed, is_2d = bool(flags & _PLACED), bool(flags & _IS_2D)
        return Emit(
            number, kind, origin, placed, is_2d, Vector3(*position), radius, source, changes
        )

    def _call(self) -> Call:
        match _plain(decode(self._take_sized())):
            case [str(path), str(method), list(arguments)]:
                return Call(_node_path(path), method, arguments)
        raise WireError("a call lacks its path, method or arguments")

    def _take(self, layout: struct.Struct) -> tuple[Any, ...]:
        self._at += layout.size
        return layout.unpack_from(self._message, self._at - layout.size)

    def _take_sized(self) -> bytes:
        [size] = self._take(_SIZE)
        part: bytes = self._take(struct.Struct(f"{size}s"))[0]
        return part


def _sized(data: bytes) -> bytes:
    if len(data) > 0xFFFF:
        raise WireError("it takes more than 64 KB")
    return _SIZE.pack(len(data)) + data


def _node_path(text: str) -> str:
    """Only a way down from the multiplayer root: no property, resource or parent."""
    names = text.split("/") if text else []
    if not text.isprintable() or any(not name or set(name) & set('.:%"') for name in names):
        raise WireError("a node's path is not a plain one")
    return text


def _plain(value: Any) -> Any:
    def check(leaf: object) -> object:
        if isinstance(leaf, (ObjectId, RID)):
            raise WireError("it holds an object, which means nothing on another machine")
        if isinstance(leaf, str) and "\0" in leaf:
            raise WireError("it holds text with a NUL")
        return leaf

    try:
        return map_leaves(value, check)
    except TypeError as error:
        raise WireError(str(error)) from None
