"""How minds are set up. What they believe is in the wing `minds`."""

from ...protocol.minds import PutMinds, PutSenses
from .table import Table


class Minds(PutMinds, Table):
    pass


class Senses(PutSenses, Table):
    pass
