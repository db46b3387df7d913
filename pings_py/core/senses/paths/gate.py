"""A sound reaches each listener by the louder of the way through the walls and the way round."""

from ....protocol.columns import Bools, Floats, indices_where
from ....protocol.replies import Explanation
from ....protocol.typed import (
    Bool,
    Int,
    flags,
    float32s,
    float64s,
    int64s,
    native,
    new_flags,
    new_float64s,
)
from ...tables.pairs import Pairs, Pulses, origins
from ...tables.rays import Rays, pair_key
from ...tables.scene import Scene
from ..cones import InCone
from ..gate import Case, Gate, Stage
from .maps import maps_of
from .sounds import Sounds, of_sounds
from .ways import Ways
from .wording import word_silence


class SparingRays(Gate):
    """Stops nothing, but settles the pairs whose answer no ray could change."""

    reason, stage, fields = "wall", Stage.HEAR, ("goes_round",)

    def passes(self, scene: Scene, pulses: Pulses, pairs: Pairs) -> None:
        if not len(indices_where(pulses.goes_round)):
            return
        wanted, carried = of_sounds(pulses, pairs), pulses.peek("carried")
        is_wanted, is_carried, pulse = flags(wanted), flags(carried), int64s(pairs.pulse)
        is_settled = flags(pairs.is_settled)
        for row in range(len(pulse)):
            # A pulse that is carried is only for the pairs that wait, and each gets its ray.
            is_wanted[row] = is_wanted[row] and not is_carried[pulse[row]]
            if is_wanted[row] and _came_by_portal(pulses, pairs, row):
                is_wanted[row], is_settled[row] = False, True
        if not (maps := maps_of(scene)):
            return
        sounds: Sounds = scene.kept(Sounds)
        sounds.begin(scene, pulses, pairs, wanted)
        ways: Ways = sounds.ways
        while sounds.advance():
            for each in maps:
                each.spare_rays(ways)
            for ear in range(ways.count):
                is_settled[ways.row[ear]] = ways.needs_no_ray[ear]


class ThroughOrRound(Gate):
    """Also gives the pairs the length, transmission and origin of the louder way, and settles them.

    One whose ray is yet to be cast is left to the gate of walls.
    """

    reason, stage, fields = "wall", Stage.RAY, ("goes_round",)

    def passes(self, scene: Scene, pulses: Pulses, pairs: Pairs) -> Bools | None:
        if scene.rays is None or not pairs.has("is_settled"):
            return None
        wanted, passed, shares = (
            of_sounds(pulses, pairs),
            new_flags(pairs.size),
            _through(scene.rays, pulses, pairs),
        )
        is_wanted, passes, through = flags(wanted), flags(passed), float64s(shares)
        is_settled = flags(pairs.is_settled)
        for row in range(len(passes)):
            passes[row] = True
            if is_wanted[row]:
                is_settled[row] = through[row] >= 0
                is_wanted[row] = 0 <= through[row] < 1 and not _came_by_portal(pulses, pairs, row)

        pairs.origin = origins(pulses, pairs)
        squared, transmission = float64s(pairs.distance_squared), float64s(pairs.transmission)
        origin, maps = float32s(pairs.origin), maps_of(scene)
        sounds: Sounds = scene.kept(Sounds)
        sounds.begin(scene, pulses, pairs, wanted)
        ways: Ways = sounds.ways
        while sounds.advance():
            for ear in range(ways.count):
                ways.offer(ear, ways.straight(ear), through[ways.row[ear]], ways.x, ways.y, ways.z)
            for each in maps:
                each.find_ways(ways)
            for ear in range(ways.count):
                row = ways.row[ear]
                passes[row] = ways.transmission[ear] > 0
                if passes[row]:
                    transmission[row] *= ways.transmission[ear]
                    if ways.length[ear] != ways.straight(ear):
                        squared[row] = ways.length[ear] * ways.length[ear]
                    for axis in range(3):
                        origin[3 * row + axis] = ways.origin[3 * ear + axis]
        return passed

    def explain(self, case: Case, pairs: Pairs) -> Explanation:
        return self.stopped(*word_silence(case, pairs))


class InConeOfWay(InCone):
    """Which way a sound comes from is known only now."""

    stage = Stage.RAY

    def passes(self, scene: Scene, pulses: Pulses, pairs: Pairs) -> Bools | None:
        if scene.rays is None or not pairs.has("is_settled"):
            return None
        return self.are_inside(scene, pulses, pairs)


@native
def _through(rays: Rays, pulses: Pulses, pairs: Pairs) -> Floats:
    """What each pair's ray let pass: 0 if it needed none, and not 0 or more if it still waits."""
    shares = new_float64s(pairs.size)
    through, cast, ids = float64s(shares), float64s(rays.transmissions), int64s(pulses.id)
    pulse, listener, is_settled = (
        int64s(pairs.pulse),
        int64s(pairs.listener),
        flags(pairs.is_settled),
    )
    for row in range(len(pulse)):
        through[row] = 0.0
        if not is_settled[row]:
            ray = rays.index.row_of(pair_key(ids[pulse[row]], listener[row]))
            through[row] = cast[ray] if ray >= 0 else -1.0
    return shares


@native
def _came_by_portal(pulses: Pulses, pairs: Pairs, row: Int) -> Bool:
    """With `through_portals`, those alone lead to another room."""
    if not pairs.has("origin"):
        return False
    origin, centre, pulse = float32s(pairs.origin), float32s(pulses.position), int64s(pairs.pulse)
    differing: Int = 0
    for axis in range(3):
        differing += origin[3 * row + axis] != centre[3 * pulse[row] + axis]
    return differing > 0
