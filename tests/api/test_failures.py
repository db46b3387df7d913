"""A failing responder costs nobody else a delivery."""

import dataclasses

import pytest

from pings_py import Response
from tests.core.support import Blast, Noise


def failing(error):
    def fail(*_):
        raise error

    return fail


def test_the_step_finishes_and_then_raises_every_error(yard):
    yard.guard("clumsy", 1, then=failing(KeyError("map")), kind=Noise)
    yard.guard("fine", 2, answer=Response.ACKNOWLEDGE)
    yard.guard("broken", 3, then=failing(OSError("disk")), kind=Blast)
    yard.emit(Noise())
    blast = yard.emit(Blast())
    with pytest.RaisesGroup(KeyError, OSError) as caught:
        yard.step(0.1)
    assert yard.heard == ["clumsy", "fine", "fine", "broken"]
    assert "Blast" in caught.value.exceptions[1].__notes__[0]
    assert len(blast.acknowledgements) == 1
    assert yard.run() == []


def test_a_failing_ended_callback_costs_nobody_anything(yard):
    yard.guard("guard")
    first, endings = yard.emit(Noise()), []
    first.ended.connect(failing(KeyError()))
    first.ended.connect(lambda: endings.append(first))
    yard.emit(Noise())
    with pytest.RaisesGroup(KeyError):
        yard.step(0.1)
    assert (yard.heard, endings) == (["guard"] * 2, [first])


def test_a_send_finishes_its_chain_and_then_raises(yard):
    ears = yard.guard("clumsy", then=failing(KeyError()))
    yard.responder(ears, "fine")
    with pytest.RaisesGroup(KeyError):
        yard.send(Noise(), ears)
    assert yard.heard == ["clumsy", "fine"]


def test_the_world_goes_on_after_a_keyboard_interrupt(yard):
    ears = yard.guard("impatient", then=failing(KeyboardInterrupt()))
    yard.emit(Noise())
    yard.emit(Noise())
    with pytest.raises(KeyboardInterrupt):
        yard.step(0.1)
    ears.remove()
    yard.guard("guard")
    yard.emit(Blast())
    assert (yard.run(), yard.get_live()) == (["guard"], [])


def test_an_error_that_takes_no_note_is_raised_like_any_other(yard):
    @dataclasses.dataclass(frozen=True)
    class JammedError(Exception):
        pass

    yard.guard("clumsy", 1, then=failing(JammedError()))
    yard.guard("fine", 2)
    yard.emit(Noise())
    with pytest.RaisesGroup(JammedError):
        yard.step(0.1)
    assert yard.heard == ["clumsy", "fine"]
