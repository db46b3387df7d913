"""The one way by which a ray is cast, and the rays that a sense needs for its pairs.

The modules of tiles and meshes are imported on first use, so that other games start sooner.
"""

from abc import ABC, abstractmethod
from collections.abc import Generator
from typing import Any, NamedTuple, TypeAlias, TypeVar

from ...protocol.columns import Floats, Ints
from ...protocol.commands import RayHits, RayResults, WallSpans
from ...protocol.replies import CastRays, Explanation
from ..tables.scene import Scene
from .crossings import transmissions_of
from .gate import Case

_NONE, _NO_SPANS = RayResults(), WallSpans()

_Result = TypeVar("_Result")
AsksHost: TypeAlias = Generator[object, Any, _Result]
"""Work that yields each question for the host, is sent the answer, and returns its result."""


class Cast(NamedTuple):
    through: Floats
    """What the walls let through, for the rays up to the first that the host can't cast now."""
    spans: WallSpans


def cast(scene: Scene, rays: CastRays) -> AsksHost[Cast]:
    answer = (yield rays) if rays.size else _NONE
    spans = answer.spans if isinstance(answer, RayHits) else _NO_SPANS
    through = transmissions_of(answer, rays.size)
    if rays.size and scene.entities.tiles.has("frame"):
        from .tiles.rays import multiply_in_tiles

        multiply_in_tiles(scene, rays, through)
    if scene.entities.meshes.has("stops_rays") or scene.entities.doors.has("stops_rays"):
        from .meshes.rays import multiply_in_meshes

        multiply_in_meshes(scene, rays, through)
    return Cast(through, spans)


def crossings_in_maps(scene: Scene, ray: CastRays) -> list[tuple[float, str, float]]:
    """The tiles and doors that the host knows nothing of: how far along, what, and its share."""
    crossings = []
    if scene.entities.tiles.has("frame"):
        from .tiles.rays import tiles_on

        crossings += tiles_on(scene, ray)
    if scene.entities.doors.has("stops_rays"):
        from .meshes.rays import doors_on

        crossings += doors_on(scene, ray)
    return sorted(crossings)


class Volley(ABC):
    """The rays that some pairs need, any number each, and what their results mean.

    History keeps it for `explain`, so it must hold nothing of the live scene.
    """

    rays: CastRays
    needed_by: Ints
    """For each ray, the row of the first pair that needs it. A budget serves the pairs in order."""
    asked_as: Ints
    """Once they are cast: each ray's number in the question, and so in its spans, or -1."""

    @abstractmethod
    def shares(self, through: Floats) -> Floats:
        """What reaches each pair. A ray that wasn't cast is NaN, and so is a pair that needs it."""

    def describe(self, case: Case, row: int) -> str:
        """Sentences to add to the explanation of a pair that got some of its pulse."""
        return ""

    def explain(self, case: Case, row: int) -> Explanation | None:
        """Why a pair got none, if there is more to say than that a wall blocked it."""
        return None

    def nbytes(self) -> int:
        return self.rays.nbytes() + 2 * self.needed_by.nbytes
