"""A plan's rows, as a host is given them."""

from ...protocol.replies import Deliveries, Runs
from ...protocol.typed import int32s, int64s, new_int32s
from ..tables.pairs import Pairs, Pulses

_ALWAYS_SENT = ("handler", "distance_squared", "attenuation")


def runs_and_rows(pulses: Pulses, rows: Pairs) -> tuple[Runs, Deliveries]:
    ends, heads = new_int32s(pulses.size), new_int32s(rows.size)
    end, sent_head = int32s(ends), int32s(heads)
    pulse, head = int64s(rows.pulse), int64s(rows.head)
    row = 0
    for each in range(len(end)):
        while row < len(pulse) and pulse[row] == each:
            sent_head[row] = head[row]
            row += 1
        end[each] = row
    given, columns = vars(rows), {"head": heads}
    for name in Deliveries.declared:
        if name != "head" and (name in given or name in _ALWAYS_SENT):
            columns[name] = getattr(rows, name)
    return Runs.of(len(end), {"id": pulses.id, "end": ends}), Deliveries.of(len(pulse), columns)
