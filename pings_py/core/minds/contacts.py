"""When a ping has stopped arriving at a mind."""

from operator import attrgetter

from ...protocol.ids import INDEX_MASK
from ...protocol.typed import Bool, Int, int64s, native
from ..tables.rays import KeyIndex, pair_key
from ..tables.table import holds
from ..timing.schedule import Schedule
from .beliefs import Beliefs
from .trace import Contact, Trace

_INDEX_MASK: Int = INDEX_MASK
_BY_END = attrgetter("until")


@native
class Waits:
    """Tells whether a contact's listener waits for a ray. It costs nothing until one may."""

    _schedule: Schedule
    _index: KeyIndex | None

    def __init__(self, schedule: Schedule) -> None:
        self._schedule, self._index = schedule, None

    @native
    def holds(self, contact: Contact) -> Bool:
        if self._index is None:
            waiting = self._schedule.ray_queue.waiting
            if not waiting.size:
                return False
            self._index = KeyIndex(waiting.keys())
        index: KeyIndex = self._index
        return index.row_of(pair_key(contact.ping, contact.listener)) >= 0


@native
def drop_lapsed(beliefs: Beliefs, schedule: Schedule, before: Int, now: Int) -> None:
    """End the contacts whose ping has ended, or has pulsed without them, since `before`.

    One ends when that pulse was due, so a long step isn't all spent watching what has gone.
    """
    if not beliefs.contacts:
        return
    ids, count = int64s(schedule.pings.id), int64s(schedule.pings.count)
    staying, watched = [], []
    waits: Waits = Waits(schedule)
    contact: Contact
    for contact in beliefs.contacts:
        index, is_live = contact.ping & _INDEX_MASK, holds(ids, contact.ping)
        if contact.arrives or (
            is_live and (count[index] <= contact.count + 1 or waits.holds(contact))
        ):
            contact.arrives = False
            staying.append(contact)
            continue
        del contact.trace.mind.contacts[contact.ping]
        if contact.rate > 0:
            contact.until = min(max(contact.until, before), now)
            watched.append(contact)
    beliefs.contacts = staying
    if len(watched) > 1:
        watched.sort(key=_BY_END)
    latest: Int = before
    for contact in watched:
        if contact.until != latest:
            latest = contact.until
            beliefs.aim()
        trace: Trace = contact.trace
        beliefs.touch(trace, contact.until)
        trace.watch(contact, 0.0)
    beliefs.aim()
