"""Positions wait until the core is told."""

from tests.core.support import Noise, at


def test_a_removed_listeners_last_move_is_not_that_of_the_next_in_its_place(yard):
    gone = yard.guard("gone", 50)
    yard.run()
    gone.position = at(60)
    gone.remove()
    yard.run()
    yard.guard("new", 1)
    yard.emit(Noise())
    assert yard.run() == ["new"]
