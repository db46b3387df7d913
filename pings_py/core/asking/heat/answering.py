"""The engine's way in."""

from collections.abc import Callable
from typing import Any

from ....protocol.pictures import AskHeat, AskPlaces, AskSurvey
from ...senses.casting import AsksHost
from ...tables.scene import Scene
from .heat import heat
from .places.finding import find_places
from .survey import survey
from .uncast import UncastError

_WORK: dict[type, Callable[[Scene, Any], AsksHost[object]]] = {
    AskPlaces: find_places,
    AskSurvey: survey,
    AskHeat: heat,
}


def answer(scene: Scene, ask: object) -> AsksHost[object]:
    try:
        return (yield from _WORK[type(ask)](scene, ask))
    except UncastError:
        return None
