"""Navigation meshes, their links, and doors."""

import numpy as np

from ...protocol.meshes import PutDoors, PutLinks, PutMeshes, PutPolygons
from .table import JournaledTable, Table


class Polygons(PutPolygons, Table):
    """A row never changes: a mesh that is baked again gets a new one."""

    def nbytes_apart_from(self, earlier: "Polygons | None") -> int:
        """Of the arrays in the rows that an earlier copy lacks."""
        rows = self.used_indices()
        rows = rows[~earlier.holds(self.id[rows])] if earlier else rows
        columns = (self.read(name)[rows] for name in ("vertices", "corners", "counts"))
        return sum(np.asarray(each).nbytes for column in columns for each in column)


class Meshes(PutMeshes, JournaledTable):
    pass


class MeshLinks(PutLinks, JournaledTable):
    pass


class Doors(PutDoors, JournaledTable):
    pass
