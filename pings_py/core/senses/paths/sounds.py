"""Turns the pairs of sounds and listeners into questions for the maps, a sound at a time."""

from ....protocol.columns import Bools
from ....protocol.ids import INDEX_MASK
from ....protocol.typed import (
    Bool,
    Int,
    flags,
    float32s,
    float64s,
    int32s,
    int64s,
    native,
    new_flags,
)
from ...tables.pairs import Pairs, Pulses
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
    _scene: Scene
    _pulses: Pulses
    _pairs: Pairs
    _wanted: Bools
    _row: Int

    def __init__(self) -> None:
        self.ways = Ways(64)

    @native
    def begin(self, scene: Scene, pulses: Pulses, pairs: Pairs, wanted: Bools) -> None:
        self._scene, self._pulses, self._pairs, self._wanted = scene, pulses, pairs, wanted
        self._row = 0
        if pairs.size > len(self.ways.row):
            self.ways = Ways(2 * pairs.size)

    @native
    def advance(self) -> Bool:
        """To the next pulse that has wanted pairs. Returns False, and lets go, if there is none."""
        is_wanted, pulse = flags(self._wanted), int64s(self._pairs.pulse)
        while self._row < len(pulse) and not is_wanted[self._row]:
            self._row += 1
        if self._row == len(pulse):
            self._scene = self._pulses = self._pairs = None  # type: ignore[assignment]
            return False
        entities, own = self._scene.entities, pulse[self._row]
        listener, reach = int64s(self._pairs.listener), float64s(self._pairs.reach)
        anchor, place = int64s(entities.listeners.anchor), float32s(entities.anchors.position)
        self._read_pulse(own)
        while self._row < len(pulse) and pulse[self._row] == own:
            if is_wanted[self._row]:
                at = 3 * (anchor[listener[self._row]] & _INDEX_MASK)
                self.ways.add_ear(
                    self._row, place[at], place[at + 1], place[at + 2], reach[self._row]
                )
            self._row += 1
        return True

    @native
    def _read_pulse(self, own: Int) -> None:
        pulses, ways = self._pulses, self.ways
        spaces, falloffs = pulses.peek("space"), pulses.peek("falloff")
        losses, masks = pulses.peek("corner_loss"), pulses.peek("wall_mask")
        space, falloff, centre = int64s(spaces), int32s(falloffs), float32s(pulses.position)
        corner_loss, wall_mask = float64s(losses), int64s(masks)
        ways.x, ways.y, ways.z = centre[3 * own], centre[3 * own + 1], centre[3 * own + 2]
        ways.space, ways.falloff, ways.count = space[own], falloff[own], 0
        ways.corner_loss, ways.wall_mask = corner_loss[own], wall_mask[own]
