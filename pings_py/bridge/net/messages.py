"""The bytes that peers exchange. A message is a row of entries, each of which starts with its kind.

Reading gives plain values or a WireError, whatever the bytes.
"""

from __future__ import annotations

import io
import struct
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from ...formats.saves.values import map_leaves
from ...protocol.godot_types import RID, ObjectId, Vector3
from ...protocol.variant import WireError, decode, encode

_HELLO, _EMIT, _MOVE, _STOP, _CALL, _ANSWER, _REPATH, _PART = range(1, 9)
# The numbers that follow each kind. Paths and Variants come after them, each behind its size.
_HEADS = {_HELLO: "8s", _ANSWER: "8s", _EMIT: "IHIB4f", _MOVE: "I4f", _STOP: "I", _CALL: ""}
_HEADS |= {_REPATH: "I", _PART: "II"}
_PLACED, _IS_2D = 1, 2


class Hello(NamedTuple):
    fingerprint: bytes
    is_answer: bool


@dataclass
class Emit:
    number: int
    type: int
    origin: int
    placed: bool
    is_2d: bool
    position: Vector3
    radius: float
    source: str
    changes: dict[Any, Any]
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
            return _head(_ANSWER if entry.is_answer else _HELLO, entry.fingerprint)
        case Move():
            return _head(_MOVE, entry.number, *entry.position, entry.radius)
        case Repath():
            return _head(_REPATH, entry.number) + _sized(entry.source.encode())
        case Part():
            return _head(_PART, entry.total, entry.start) + _sized(entry.data)
        case Stop():
            return _head(_STOP, entry.number)
        case Call():
            return _head(_CALL) + _sized(encode(_plain(list(entry))))
    flags = _PLACED * entry.placed | _IS_2D * entry.is_2d
    numbers = entry.number, entry.type, entry.origin, flags, *entry.position, entry.radius
    changes = encode(_plain(entry.changes)) if entry.changes else b""
    return _head(_EMIT, *numbers) + _sized(entry.source.encode()) + _sized(changes)


def read(message: bytes) -> list[Entry]:
    stream, entries = io.BytesIO(message), []
    try:
        while kind := stream.read(1):
            entries.append(_read_entry(kind[0], _take(stream, _HEADS[kind[0]]), stream))
    except (struct.error, KeyError, UnicodeError):
        raise WireError("it is cut short, or of no known kind") from None
    return entries


def _read_entry(kind: int, head: tuple[Any, ...], stream: io.BytesIO) -> Entry:
    if kind == _EMIT:
        number, index, origin, flags, *position, radius = head
        source, raw = _node_path(_take_sized(stream).decode()), _take_sized(stream)
        if not isinstance(changes := _plain(decode(raw)) if raw else {}, dict):
            raise WireError("a ping's fields are no dictionary")
        place = bool(flags & _PLACED), bool(flags & _IS_2D), Vector3(*position), radius
        return Emit(number, index, origin, *place, source, changes)
    if kind == _CALL:
        match _plain(decode(_take_sized(stream))):
            case [str(path), str(method), list(arguments)]:
                return Call(_node_path(path), method, arguments)
        raise WireError("a call lacks its path, method or arguments")
    if kind == _MOVE:
        return Move(head[0], Vector3(*head[1:4]), head[4])
    if kind == _REPATH:
        return Repath(head[0], _node_path(_take_sized(stream).decode()))
    if kind == _PART:
        return Part(head[0], head[1], _take_sized(stream))
    return Stop(*head) if kind == _STOP else Hello(head[0], kind == _ANSWER)


def _head(kind: int, *numbers: object) -> bytes:
    return struct.pack("<B" + _HEADS[kind], kind, *numbers)


def _take(stream: io.BytesIO, layout: str) -> tuple[Any, ...]:
    return struct.unpack("<" + layout, stream.read(struct.calcsize("<" + layout)))


def _take_sized(stream: io.BytesIO) -> bytes:
    [size] = _take(stream, "H")
    return bytes(*_take(stream, f"{size}s"))


def _sized(data: bytes) -> bytes:
    if len(data) > 0xFFFF:
        raise WireError("it takes more than 64 KB")
    return struct.pack("<H", len(data)) + data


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
