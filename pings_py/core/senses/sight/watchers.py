"""Which eyes are watching each body, and so keep it in view a little further out."""

from ....protocol.columns import Ints
from ....protocol.typed import Int, flags, int64s, native
from ...tables.pairs import Pairs, Pulses
from ...tables.pings import Pings
from ...tables.rays import KeyIndex, Rays, pair_key
from ...tables.scene import Scene
from ...timing.ray_queue import Waiting
from .bodies import sights_among


@native
def note_watchers(
    scene: Scene, pulses: Pulses, rows: Pairs, waiting: Waiting, pings: Pings, indices: Ints
) -> None:
    """After a plan, whose `rows` are those of the first pulses: the pings at these indices."""
    sights = sights_among(scene, pulses)
    if sights is None:
        return
    is_sight, ids, index = flags(sights), int64s(scene.entities.listeners.id), int64s(indices)
    pulse_of, head, carried = int64s(rows.pulse), int64s(rows.head), pulses.peek("carried")
    is_carried, ping, watchers = flags(carried), int64s(pulses.id), pings.watchers
    queue: KeyIndex | None = KeyIndex(waiting.keys()) if waiting.size else None
    row: Int = 0
    for pulse in range(len(index)):
        watching = set()
        while row < len(pulse_of) and pulse_of[row] == pulse:
            if is_sight[pulse]:
                watching.add(ids[head[row]])
            row += 1
        if not is_sight[pulse]:
            continue
        # Eyes that haven't had their turn at the rays go on watching.
        for eyes in watchers[index[pulse]] if is_carried[pulse] or queue is not None else ():
            key = pair_key(ping[pulse], eyes)
            is_waiting = queue is not None and queue.row_of(key) >= 0
            if is_waiting or (is_carried[pulse] and not _had_rays(scene.rays, key)):
                watching.add(eyes)
        watchers[index[pulse]] = tuple(sorted(watching))


@native
def _had_rays(rays: Rays | None, key: Int) -> bool:
    return rays is not None and rays.index.row_of(key) >= 0
