"""The whole engine as bytes, from which a crashed child is started again."""

from typing import Any

from ..core.engine import Engine, TappedEngine
from ..core.state.snapshot import Snapshot, restore, take_snapshot
from ..formats.codec import codec_of
from ..protocol.variant import decode, encode


class Service:
    def __init__(self, session: TappedEngine) -> None:
        self._session = session

    def handle(self, call: str, fields: dict[str, Any]) -> bytes | None:
        session, codec = self._session, codec_of(Snapshot)
        match call, fields:
            case "checkpoint", _:
                if not session.engine.is_busy:
                    return encode(codec.write(take_snapshot(session.engine.state)))
            case "restore", {"checkpoint": checkpoint}:
                session.engine = Engine(restore(codec.read(decode(bytes(checkpoint)))))
            case _:
                raise ValueError(f"there is no call session.{call} with these fields")
        return None
