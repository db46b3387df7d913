"""A merging ping replaces a waiting one of the same type and source."""

from tests.core.support import Blast, Footstep, Noise


def test_a_machine_gun_keeps_one_place_in_the_queue(yard):
    yard.guard("guard")
    yard.set_budget(0)
    gun, shots = yard.add_anchor(), []
    for _ in range(20):
        shots.append(yard.emit(Noise(merges=True), gun))
        yard.run()
    assert yard.get_live() == shots[-1:]
    yard.set_budget(-1)
    yard.run(2)
    assert yard.pings == shots[-1:]


def test_the_newer_ping_takes_the_place_in_line_of_the_older(yard):
    yard.guard("guard")
    yard.set_budget(0)
    gun, endings = yard.add_anchor(), []
    old, blast = yard.emit(Noise(merges=True), gun), yard.emit(Blast())
    old.ended.connect(lambda: endings.append(old))
    yard.run()
    new = yard.emit(Noise(merges=True), gun)
    yard.set_budget(1)
    yard.run(3)
    assert (yard.pings, endings) == ([new, blast], [old])


def test_only_merging_pings_of_one_type_and_source_merge(yard):
    yard.guard("guard")
    gun = yard.add_anchor()
    pings = [
        yard.emit(Noise(), gun),
        yard.emit(Noise(merges=True), gun),
        yard.emit(Footstep(merges=True), gun),
        yard.emit(Noise(merges=True), yard.add_anchor()),
        yard.emit(Noise(), gun),
    ]
    yard.run()
    assert yard.pings == pings


def test_a_ping_that_has_pulsed_or_is_not_yet_due_is_not_replaced(yard):
    gun = yard.add_anchor()
    running = yard.emit(Noise(merges=True, duration=9), gun)
    delayed = yard.emit(Noise(merges=True, delay=5), gun)
    yard.run()
    yard.set_budget(0)
    newest = yard.emit(Noise(merges=True), gun)
    yard.run(2)
    assert yard.get_live() == [running, delayed, newest]
