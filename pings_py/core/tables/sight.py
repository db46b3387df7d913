"""Eyes, and the things that they can see."""

from ...protocol.sight import PutBodyPoints, PutEyes, PutVisibles
from .table import Table


class Eyes(PutEyes, Table):
    pass


class Visibles(PutVisibles, Table):
    pass


class BodyPoints(PutBodyPoints, Table):
    pass
