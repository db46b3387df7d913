"""Turns the pairs of sounds and listeners into questions for the maps, a sound at a time."""

from ....protocol.columns import NO_INTS, Bools, Ints
from ....protocol.ids import INDEX_MASK
from ....protocol.typed import (
    Bool,
    Flags,
    Float32s,
    Float64s,
    Int,
    Int32s,
    Int64s,
    flags,
    float32s,
    float64s,
    int32s,
    int64s,
    native,
    new_flags,
)
from ...tables.pairs import Pairs, Probes, Pulses
from ...tables.scene import Scene
from .ways import Ways

_INDEX_MASK: Int = INDEX_MASK


@native
def of_sounds(pulses: Pulses, pairs: Pairs) -> Bools:
    """Which pairs may go round walls. Those stop neither broadcasts nor what a global ear gets."""
    placed, globals_, found = pulses.peek("placed"), pairs.peek("is_global"), new_flags(pairs.size)
    goes_round, is_occluded = flags(pulses.goes_round), flags(pulses.occluded)
    is_placed, is_global, is_sound = flags(placed), flags(globals_), flags(found)
    pulse = int64s(pairs.pulse)
    for row in range(len(pulse)):
        own = pulse[row]
        is_sound[row] = (
            goes_round[own] and is_occluded[own] and is_placed[own] and not is_global[row]
        )
    return found


@native
class Sounds:
    """Some pairs, which are in the order of their pulses."""

    ways: Ways
    """The question of the sound that `advance` came to."""
    _row: Int
    _reversed: Ints
    """The rows that are asked last, from their ears: one search then serves many probes."""
    _reversed_done: Int
    _arrays: tuple[object, ...]
    _is_wanted: Flags
    _pulse: Int64s
    _listener: Int64s
    _reach: Float64s
    _anchor: Int64s
    _place: Float32s
    _centre: Float32s
    _space: Int64s
    _falloff: Int32s
    _corner_loss: Float64s
    _wall_mask: Int64s

    def __init__(self) -> None:
        self.ways = Ways(64)

    @native
    def begin(self, scene: Scene, pulses: Pulses, pairs: Pairs, wanted: Bools) -> None:
        if pairs.size > len(self.ways.row):
            self.ways = Ways(2 * pairs.size)
        entities = scene.entities
        spaces, falloffs = pulses.peek("space"), pulses.peek("falloff")
        losses, masks = pulses.peek("corner_loss"), pulses.peek("wall_mask")
        self._row, self._arrays = 0, (scene, pulses, pairs, wanted, spaces, falloffs, losses, masks)
        self._reversed, self._reversed_done = NO_INTS, 0
        if isinstance(pulses, Probes):
            self._reversed = pulses.reversible(scene, pairs, wanted)
            wanted[self._reversed] = False
        self._is_wanted = flags(wanted)
        self._pulse = int64s(pairs.pulse)
        self._listener = int64s(pairs.listener)
        self._reach = float64s(pairs.reach)
        self._anchor = int64s(entities.listeners.anchor)
        self._place = float32s(entities.anchors.position)
        self._centre = float32s(pulses.position)
        self._space = int64s(spaces)
        self._falloff = int32s(falloffs)
        self._corner_loss = float64s(losses)
        self._wall_mask = int64s(masks)

    @native
    def advance(self) -> Bool:
        """To the next pulse that has wanted pairs. Returns False if there is none."""
        row, ways, count = self._row, self.ways, len(self._pulse)
        while row < count and not self._is_wanted[row]:
            row += 1
        if row == count:
            self._row = row
            return self._advance_to_an_ear()
        own = self._pulse[row]
        self._ask(own, self._centre, 3 * own)
        while row < count and self._pulse[row] == own:
            if self._is_wanted[row]:
                at = 3 * (self._anchor[self._listener[row]] & _INDEX_MASK)
                x, y, z = self._place[at], self._place[at + 1], self._place[at + 2]
                ways.add_ear(row, x, y, z, self._reach[row])
            row += 1
        self._row = row
        return True

    @native
    def _advance_to_an_ear(self) -> Bool:
        rows, done, ways = int64s(self._reversed), self._reversed_done, self.ways
        if done == len(rows):
            self._arrays = ()
            return False
        listener, centre = self._listener[rows[done]], self._centre
        self._ask(self._pulse[rows[done]], self._place, 3 * (self._anchor[listener] & _INDEX_MASK))
        while done < len(rows) and self._listener[rows[done]] == listener:
            row, at = rows[done], 3 * self._pulse[rows[done]]
            ways.add_ear(row, centre[at], centre[at + 1], centre[at + 2], self._reach[row])
            done += 1
        self._reversed_done, ways.sounds = done, ways.count
        return True

    @native
    def _ask(self, pulse: Int, points: Float32s, at: Int) -> None:
        ways = self.ways
        ways.x, ways.y, ways.z = points[at], points[at + 1], points[at + 2]
        ways.space, ways.count, ways.sounds = self._space[pulse], 0, 1
        ways.falloff, ways.corner_loss = self._falloff[pulse], self._corner_loss[pulse]
        ways.wall_mask = self._wall_mask[pulse]
