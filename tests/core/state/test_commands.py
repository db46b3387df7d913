"""Commands that no host of today sends, but an old or a damaged recording can hold."""

import pytest

from pings_py.core.engine import Engine
from pings_py.protocol.commands import Emit, MoveAnchors, PutTypes, SetBudget, Step, TurnAnchors
from pings_py.protocol.ids import INDEX_BITS

TYPE = 1 << INDEX_BITS


@pytest.mark.parametrize("command", [MoveAnchors, TurnAnchors])
@pytest.mark.parametrize("index", [-1, 16, 2**31 - 1])
def test_an_anchor_beyond_the_table_is_an_error(command, index):
    with pytest.raises(IndexError, match=f"no anchor has the index {index}"):
        Engine().handle(command(index=[index]))


@pytest.mark.parametrize("budget", [-1, 3])
def test_pings_pulse_oldest_first_in_whatever_order_they_were_told(budget):
    engine, ids = Engine(), [serial << INDEX_BITS | 9 - serial for serial in (3, 1, 2)]
    engine.handle(PutTypes(id=[TYPE], lineage=[(TYPE,)]))
    engine.handle(SetBudget(budget))
    engine.handle(Emit(id=ids, type=[TYPE] * 3))
    assert engine.handle(Step(0.1)).runs.id.tolist() == sorted(ids)
