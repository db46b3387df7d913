"""The calls of addons/pings/saves."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..bridge.godot_types import ObjectId, Vector3
from ..bridge.variant import WireError, encode
from ..bridge.wire import to_plain
from . import format as save_format
from .directory import Directory
from .forms import SaveError
from .gathering import gather
from .restoring import admission_time, restore_command
from .values import Reference, is_savable, map_leaves

if TYPE_CHECKING:
    from ..bridge.session import Session


class Service:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._loading: tuple[save_format.Save, Directory] | None = None

    def handle(self, call: str, fields: dict[str, Any]) -> object:
        state = self._session.engine.state
        if call == "restore" and self._loading:
            (save, directory), self._loading = self._loading, None
            command = restore_command(state, save, directory, fields)
            return {"command": to_plain(command)[1], "missing": list(directory.missing)}
        if call not in ("write", "read"):
            raise WireError(f"save.{call} can't be called now")
        directory = Directory(state.scene.roster, fields["anchors"], fields["responders"])
        if call == "read":
            return self._read(save_format.read(fields["data"]), directory)
        for each in (*fields["pings"], *fields["traces"]):
            _refer_by_key(each, fields["objects"])
        return save_format.write(gather(state, directory, fields))

    def _read(self, save: save_format.Save, directory: Directory) -> dict[str, Any]:
        """Objects go to Godot as ids that are their places, from 1, in the list of keys."""
        keys: dict[str, int] = {}

        def number(value: object) -> object:
            if isinstance(value, Reference):
                return ObjectId(keys.setdefault(value.key, len(keys) + 1))
            return value

        pings = [
            {
                **{name: ping[name] for name in ("type", "placed", "is_2d")},
                "fields": ping["built_in"] | {"position": Vector3(*ping["built_in"]["position"])},
                "own": map_leaves(ping["own"], number),
                "source": number(ping["source"]),
                "admitted": admission_time(ping),
                "log": [
                    e | {"responder": directory.responder(e["responder"])} for e in ping["log"]
                ],
            }
            for ping in save["pings"]
        ]
        traces = [
            trace
            | {"memory": directory.responder(trace["memory"]), "source": number(trace["source"])}
            | {"position": Vector3(*trace["position"])}
            for trace in save["traces"]
        ]
        reply = {"time": save["time"], "keys": list(keys), "pings": pings, "traces": traces}
        try:
            encode(reply)
        except WireError as error:
            raise SaveError(f"the save holds a value that Godot can't: {error}") from None
        self._loading = save, directory
        return reply


def _refer_by_key(holder: dict[str, Any], keys: dict[int, str]) -> None:
    def refer(value: object) -> object:
        if isinstance(value, ObjectId):
            return Reference(keys[value.id]) if value.id in keys else None
        if not is_savable(value):
            raise TypeError(f"it holds a {type(value).__name__}")
        return value

    holder["source"] = refer(holder["source"])
    for name, value in holder.get("own", {}).items():
        try:
            holder["own"][name] = map_leaves(value, refer)
        except TypeError as error:
            raise ValueError(f"{holder['type']}.{name} can't be saved: {error}") from None
