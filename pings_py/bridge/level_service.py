"""The `level.*` calls of addons/pings/levels. It keeps nothing, so a restart loses nothing."""

from copy import deepcopy
from pathlib import Path
from typing import Any

from ..core.engine import TappedEngine
from ..formats.levels import file, sources
from ..formats.levels.content import LevelContent, Patrol
from ..formats.levels.patrols import Track, along_path, by_watching
from ..formats.levels.rows import endless_pings, lasting_rows, settle
from ..protocol.variant import WireError, decode, encode

_MOST_NAMED = 5
_CUT_SHORT = (
    "No loop was found in {seconds:g} s for {names}. In the level, each stands still after that "
    "time. Watch for at least 4/3 of the longest round."
)
_UNPACED = (
    "No speed was found for the path of {names}. In the level, each stands still. Give each a "
    "variable `speed`, or watch the scene."
)


class Service:
    def __init__(self, session: TappedEngine) -> None:
        self._session = session

    def handle(self, call: str, fields: dict[str, Any]) -> object:
        match call:
            case "take":
                state = self._session.engine.state
                content = LevelContent(lasting_rows(state), endless_pings=endless_pings(state))
                stored = file.CODEC.write(content)
                return {"stored": encode(stored), "budget": content.snapshot.budget}
            case "write":
                content = _write(fields)
                return {"summary": _summary(content), "notes": _notes(content, fields)}
        raise WireError(f"there is no call level.{call}")


def _write(facts: dict[str, Any]) -> LevelContent:
    path, project, level = Path(facts["path"]), Path(facts["project"]), facts["level"]
    space, own = level.pop("space"), level.pop("own_of_endless_pings")
    content: LevelContent = file.CODEC.read(decode(bytes(facts["rows"]["stored"])) | level)
    # The decoded columns are views of the message, and can't be changed.
    content = deepcopy(content)
    settle(content, space)
    content.own_of_endless_pings = [own.get(id_, {}) for id_ in content.endless_pings.id.tolist()]
    content.patrols = _patrols(facts["walks"], facts["watched"], content.is_2d)
    content.sources = sources.digests(project, facts["sources"])
    content.project = sources.way_to_project(project / path, project)
    file.write(project / path, content)
    return content


def _summary(content: LevelContent) -> str:
    counts = {
        "collider": content.colliders.pieces.size,
        "listener": content.snapshot.entities.listeners.used_count(),
        "mind": content.snapshot.entities.minds.used_count(),
        "light": content.snapshot.tables.lights.used_count(),
        "patrol": len(content.patrols),
    }
    return ", ".join(f"{count:,} {what}{'s' * (count != 1)}" for what, count in counts.items())


def _notes(content: LevelContent, facts: dict[str, Any]) -> list[str]:
    if not facts["watched"]:
        return _note(_UNPACED, facts["unpaced"])
    cut_short = [node for node, patrol in content.patrols.items() if patrol.is_cut_short]
    return _note(_CUT_SHORT, cut_short, seconds=round(facts["watched"]["times"][-1], 1))


def _patrols(walks: dict[str, Any], watched: Any, is_2d: bool) -> dict[str, Patrol]:
    by_path = {node: along_path(walk, is_2d) for node, walk in walks.items() if len(walk["times"])}
    if not watched:
        return by_path
    return {
        node: patrol
        for node, logged in watched["moves"].items()
        if len(logged["times"])
        and (
            patrol := by_watching(
                Track.of(logged, is_2d).held_until(watched["times"]), by_path.get(node)
            )
        )
    }


def _note(text: str, nodes: list[str], **values: object) -> list[str]:
    more = f" and {len(nodes) - _MOST_NAMED:,} more" * (len(nodes) > _MOST_NAMED)
    return [text.format(names=", ".join(nodes[:_MOST_NAMED]) + more, **values)] if nodes else []
