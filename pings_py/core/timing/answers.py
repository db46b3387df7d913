"""What responses do to live pings: acknowledge, consume or claim them."""

import numpy as np

from ...protocol.columns import NO_INTS, Ints, kept
from ...protocol.commands import Respond
from ...protocol.enums import Response
from ...protocol.ids import INDEX_MASK
from ...protocol.typed import Int, flags, int32s, int64s
from ..tables.pings import Pings
from ..tables.scene import Scene

_INDEX_MASK: Int = INDEX_MASK
_ACKNOWLEDGE: Int = Response.ACKNOWLEDGE
_CONSUME: Int = Response.CONSUME
_CLAIM: Int = Response.CLAIM


def note_responses(scene: Scene, pings: Pings, rows: Respond) -> Ints:
    """Returns the indices of the claimed pings, oldest first, which must end."""
    rows = rows.keep(pings.holds(rows.ping))
    if not rows.size:
        return NO_INTS
    done = scene.entities.responders.holds(rows.responder)
    consumed = scene.entities.listeners.holds(rows.head)
    is_done, is_consumed, answered = flags(done), flags(consumed), flags(pings.answered)
    ids, responses, claimed = int64s(rows.ping), int32s(rows.response), set()
    for row in range(len(ids)):
        response = responses[row]
        answered[ids[row] & _INDEX_MASK] = True
        is_done[row] = is_done[row] and response in (_ACKNOWLEDGE, _CONSUME)
        is_consumed[row] = is_consumed[row] and response == _CONSUME
        if response == _CLAIM:
            claimed.add(ids[row])
    acknowledged, closed = scene.acknowledged, scene.closed
    scene.acknowledged = acknowledged.adding(kept(rows.ping, done), kept(rows.responder, done))
    scene.closed = closed.adding(kept(rows.ping, consumed), kept(rows.head, consumed))
    return pings.indices_of(np.array(sorted(claimed), np.int64)) if claimed else NO_INTS
