"""Keeps the ground of each space in step with the tables of meshes, links and doors."""

from contextlib import suppress
from typing import Any

import numpy as np

from ....protocol.ids import INDEX_MASK
from ....protocol.typed import Bool, Int, native
from ...tables.entities import Entities
from ...tables.meshes import MeshLinks
from ...tables.scene import Scene
from .doors import Door, Doors
from .ground import Ground
from .polygons import Mesh


@native
class Grounds:
    """It is kept in `Scene.lasting`."""

    by_space: dict[int, Ground]
    is_fine: Bool
    _doors: Doors | None
    # By index.
    _meshes: dict[int, Mesh]
    _links: dict[int, dict[str, Any]]
    _meshes_seen: Int
    _links_seen: Int

    def __init__(self) -> None:
        self.by_space, self.is_fine, self._doors, self._meshes, self._links = (
            {},
            False,
            None,
            {},
            {},
        )
        self._meshes_seen = self._links_seen = -1

    @native
    def catch_up(self, scene: Scene) -> Bool:
        """Returns whether the scene has any mesh."""
        entities = scene.entities
        if self._doors is None:
            if not entities.meshes.has("polygons"):
                return False
            self._doors = scene.kept(Doors)
            self._doors.watchers.append(self._on_door_changed)
        self._doors.catch_up(scene)
        if self._meshes_seen != entities.meshes.version:
            self._read_meshes(entities, self._doors)
        if self._links_seen != entities.links.version:
            self._read_links(entities.links)
        return len(self.by_space) > 0

    def _on_door_changed(self, door: Door) -> None:
        if ground := self.by_space.get(door.space):
            ground.door_changed(door)

    def _read_meshes(self, entities: Entities, doors: Doors) -> None:
        table, shapes = entities.meshes, entities.polygons
        changed = table.changed_since(self._meshes_seen)
        self._meshes_seen = table.version
        for index in changed.tolist():
            if mesh := self._meshes.pop(index, None):
                ground = self.by_space[mesh.space]
                ground.remove_mesh(mesh)
                if not ground.meshes.items:
                    del self.by_space[mesh.space]
        used = table.used_among(changed)
        for index, row in zip(used.tolist(), table.take(used).to_rows(), strict=True):
            if shapes.holds(np.array([row["polygons"]], np.int64))[0]:
                at = row["polygons"] & INDEX_MASK
                # The hosts refuse such a mesh, so it can only come from a damaged recording.
                with suppress(ValueError, IndexError, TypeError):
                    mesh = Mesh(row, shapes.vertices[at], shapes.corners[at], shapes.counts[at])
                    self._ground_for(mesh, doors).add_mesh(mesh)
                    self._meshes[index] = mesh

    def _ground_for(self, mesh: Mesh, doors: Doors) -> Ground:
        if mesh.space not in self.by_space:
            ground = self.by_space[mesh.space] = Ground(mesh.space, mesh.is_2d, doors, self.is_fine)
            for link in self._links.values():
                if link["space"] == mesh.space:
                    ground.add_link(link["id"], link["start"], link["end"])
        return self.by_space[mesh.space]

    def _read_links(self, table: MeshLinks) -> None:
        changed = table.changed_since(self._links_seen)
        self._links_seen = table.version
        for index in changed.tolist():
            if (link := self._links.pop(index, None)) and link["space"] in self.by_space:
                self.by_space[link["space"]].remove_link(link["id"])
        used = table.used_among(changed)
        for index, link in zip(used.tolist(), table.take(used).to_rows(), strict=True):
            if np.isfinite(link["start"] + link["end"]).all():
                self._links[index] = link
                if link["space"] in self.by_space:
                    self.by_space[link["space"]].add_link(link["id"], link["start"], link["end"])
