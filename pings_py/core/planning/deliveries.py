"""A plan's rows, as a host is given them."""

from ...protocol.columns import wrap
from ...protocol.replies import Deliveries, DeliveryTable, Runs
from ...protocol.typed import Int, int32s, int64s, native, new_int32s
from ..tables.pairs import Pairs, Pulses


@native
def write_rows(table: DeliveryTable, pulses: Pulses, rows: Pairs) -> Runs:
    ends, heads = new_int32s(pulses.size), new_int32s(rows.size)
    end, sent_head = int32s(ends), int32s(heads)
    pulse, head = int64s(rows.pulse), int64s(rows.head)
    row: Int = 0
    for each in range(len(end)):
        while row < len(pulse) and pulse[row] == each:
            sent_head[row] = head[row]
            row += 1
        end[each] = row
    columns = {
        "head": heads,
        "handler": rows.handler,
        "distance_squared": rows.distance_squared,
        "attenuation": rows.attenuation,
    }
    if rows.has("is_global"):
        columns["is_global"] = rows.is_global
    if rows.has("link"):
        columns["link"] = rows.link.astype("int32")
    if rows.has("origin"):
        columns["origin"] = rows.origin
    runs: Runs = wrap(Runs, pulses.size, {"id": pulses.id, "end": ends})
    table.runs, table.rows = runs, wrap(Deliveries, rows.size, columns)
    return runs
