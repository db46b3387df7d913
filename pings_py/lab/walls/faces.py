"""The one file that knows Embree, which finds the first triangle on each ray."""

from functools import cache
from typing import Any

import numpy as np

from ...protocol.columns import Bools, Floats, Ints


@cache
def embree() -> tuple[Any, Any, Any]:
    """Its parts, or an `ImportError` that says what to do."""
    try:
        from embreex import mesh_construction, rtcore, rtcore_scene
    except ImportError as error:
        raise ImportError(
            f"rays against a level's colliders need embreex ({error}); "
            'install it with: pip install "godot-pings[lab]". It has no build for Linux or Windows '
            "on Arm"
        ) from None
    return rtcore_scene.EmbreeScene, mesh_construction.TriangleMesh, rtcore.EmbreeDevice()


class Faces:
    """Some triangles, which rays meet from either side. A way is a direction of length 1, and a
    ray whose length is below 0 meets nothing.
    """

    def __init__(self, triangles: Floats, pieces: Ints) -> None:
        new_scene, add_mesh, device = embree()
        self._scene, self._pieces = new_scene(device, robust=True), pieces
        add_mesh(self._scene, triangles)

    def first(
        self, starts: Floats, ways: Floats, lengths: Floats
    ) -> tuple[Ints, Ints, Floats, Floats]:
        """The rays that meet a face, with its piece, its distance and a normal of any length."""
        found = self._scene.run(starts, ways, dists=lengths.copy(), output=True)
        rays = np.flatnonzero(found["primID"] >= 0)
        pieces = self._pieces.take(found["primID"].take(rays))
        return rays, pieces, found["tfar"].take(rays), found["Ng"].take(rays, axis=0)

    def meets(self, starts: Floats, way: Floats, length: float) -> Bools:
        met: Bools = self._scene.run(starts, way[None], dists=length) >= 0
        return met
