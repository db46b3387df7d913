"""Navigation meshes, their links, and doors."""

from ...protocol.meshes import PutDoors, PutLinks, PutMeshes, PutPolygons
from .table import JournaledTable, Table


class Polygons(PutPolygons, Table):
    """A row never changes: a mesh that is baked again gets a new one."""


class Meshes(PutMeshes, JournaledTable):
    pass


class MeshLinks(PutLinks, JournaledTable):
    pass


class Doors(PutDoors, JournaledTable):
    pass
