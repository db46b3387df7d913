"""The `save.*` calls of addons/pings/saves."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

import numpy as np

from ..core.engine import TappedEngine
from ..formats.saves import format as save_format
from ..formats.saves.directory import Directory
from ..formats.saves.forms import Numbering, SaveError
from ..formats.saves.loading import admission_time, likeliest_types, restore_command
from ..formats.saves.saving import write_save
from ..formats.saves.values import Reference, is_savable, map_leaves
from ..protocol.godot_types import ObjectId, Vector3
from ..protocol.variant import WireError, encode
from ..protocol.wire import to_plain

_OF_A_MIND_TRACE = ("mind", "source", "told_by")
"""Those of its fields that are objects of the game."""


class Service:
    def __init__(self, session: TappedEngine) -> None:
        self._session = session
        self._loading: tuple[save_format.Save, Directory] | None = None

    def handle(self, call: str, fields: dict[str, Any]) -> object:
        match call:
            case "write":
                return self._write(fields)
            case "read":
                return self._read(save_format.read(fields["data"]), self._directory(fields))
            case "likeliest_types":
                return likeliest_types(**fields)
            case "restore":
                return self._restore(fields)
        raise WireError(f"there is no call save.{call}")

    def _directory(self, fields: dict[str, Any]) -> Directory:
        entities = self._session.engine.state.scene.entities
        return Directory(entities, fields["anchors"], fields["responders"])

    def _write(self, facts: dict[str, Any]) -> dict[str, Any]:
        keys, built_in = facts["objects"], facts["built_in"]

        def refer(value: object) -> object:
            if isinstance(value, ObjectId):
                return Reference(keys[value.id]) if value.id in keys else None
            if not is_savable(value):
                raise TypeError(f"it holds a {type(value).__name__}")
            return value

        for holder in (*facts["pings"], *facts["traces"]):
            holder["source"] = refer(holder["source"])
        for trace in facts.get("mind_traces", ()):
            trace.update({name: refer(trace[name]) for name in _OF_A_MIND_TRACE})
        for ping, *values in zip(facts["pings"], *built_in.values(), strict=True):
            ping["built_in"] = dict(zip(built_in, values, strict=True))
        facts["log"] = {name: values.tolist() for name, values in facts["log"].items()}
        try:
            return write_save(self._session.engine.state, self._directory(facts), facts, refer)
        except TypeError as error:
            raise ValueError(str(error)) from None  # For a failure of one line.

    def _read(self, save: save_format.Save, directory: Directory) -> dict[str, Any]:
        """Objects go to Godot as ids that are their places, from 1, in the list of keys."""
        keys = Numbering()

        def number(value: object) -> object:
            return ObjectId(keys[value.key] + 1) if isinstance(value, Reference) else value

        pings = [
            {
                **{name: ping[name] for name in ("type", "placed", "is_2d", "source_number")},
                "own": {name: map_leaves(each, number) for name, each in ping["own"].items()},
                "source": number(ping["source"]),
                "admitted": admission_time(ping),
            }
            for ping in save["pings"]
        ]
        built_in = defaultdict(list)
        for ping in save["pings"]:
            for name, value in ping["built_in"].items():
                built_in[name].append(Vector3(*value) if type(value) is tuple else value)
        traces = [
            trace
            | {"memory": directory.responder(trace["memory"]), "source": number(trace["source"])}
            | {"position": Vector3(*trace["position"])}
            for trace in save["traces"]
        ]
        mind_traces = [
            {name: number(trace[name]) for name in _OF_A_MIND_TRACE}
            for trace in save["mind_traces"]
        ]
        responders = [directory.responder(save["keys"][key]) for key in save["log"]["responder"]]
        log = save["log"] | {"responder": responders}
        try:
            encode(mind_traces)
            encode([[ping["own"] for ping in pings], [each["source"] for each in pings + traces]])
        except WireError as error:
            raise SaveError(f"the save holds a value that Godot can't: {error}") from None
        self._loading = save, directory
        return {
            "time": save["time"],
            "keys": list(keys),
            "pings": pings,
            "built_in": built_in,
            "log": {name: np.asarray(values) for name, values in log.items()},
            "traces": traces,
            "mind_traces": mind_traces,
        }

    def _restore(self, made: dict[str, Any]) -> dict[str, Any]:
        """Empty if the process has been replaced since the save was read."""
        if not self._loading:
            return {}
        (save, directory), self._loading = self._loading, None
        command = restore_command(self._session.engine.state, save, directory, made)
        return {"command": to_plain(command)[1], "missing": list(directory.missing)}
