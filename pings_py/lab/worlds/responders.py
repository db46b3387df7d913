"""What hangs on the listeners of a world that is made of rows: responders, minds and forwards."""

from collections import defaultdict
from collections.abc import Mapping

from ...api.minds.mind import Mind
from ...api.minds.senses import HANDLER_OPTIONS, Sense, Stage
from ...api.ping import Ping
from ...api.responder import HandlerSpec, Responder
from ...api.tables.listeners import ListenerEntry
from ...protocol import commands as c
from ...protocol.minds import PutMinds, PutSenses
from .rows import Row, Rows, settings_in


def add_responders(rows: Rows, types: Mapping[int, type[Ping]]) -> None:
    """They keep their order, but not their ids: a world's handlers must leave no gaps."""
    senses = {sense["handler"]: sense for sense in rows.read(PutSenses).values()}
    handlers: dict[int, list[Row]] = defaultdict(list)
    for row_id, row in sorted(rows.read(c.PutHandlers).items(), key=lambda each: each[1]["depth"]):
        handlers[row["responder"]].append(row | {"sense": senses.get(row_id)})
    given = rows.take(PutMinds)
    minds = {row_id: _mind_of(row) for row_id, row in given.items()}
    responders = rows.read(c.PutResponders).items()
    for row_id, row in sorted(responders, key=lambda each: each[1]["rank"]):
        listener, own = rows.entry(c.PutListeners, row["listener"]), handlers[row_id]
        if not (listener and own):
            continue
        if sense := own[0]["sense"]:
            minds[sense["mind"]].senses = [_sense_of(each, types) for each in own]
            owner = _seat(rows, listener, sense["mind"], minds[sense["mind"]])
        else:
            specs = (HandlerSpec(types[h["type"]], settings_in(h, c.PutHandlers)) for h in own)
            owner = Responder(listener, [(_do_nothing, spec) for spec in specs])
        listener.responders[id(owner)].name = row["name"]
    for row_id, row in given.items():
        if rows.entry(PutMinds, row_id):
            rows.keep(PutMinds, row_id, row)


def add_forwards(rows: Rows, types: Mapping[int, type[Ping]]) -> None:
    for row in rows.read(c.PutForwards).values():
        forwarder = rows.entry(c.PutListeners, row["listener"])
        kinds = [types[int(each)] for each in row["types"]]
        for target in (rows.entry(c.PutListeners, int(each)) for each in row["targets"]):
            if forwarder and target and target is not forwarder:
                forwarder.owner.forward_to(target.owner, kinds, row["shields"])


def _do_nothing(_ping: Ping, _locality: object) -> None:
    """Stands for a handler whose code isn't here."""


def _mind_of(row: Row) -> Mind:
    stages = [Stage(**settings_in(stage, PutMinds.Stage)) for stage in row["stages"]]
    return Mind(stages=stages, **settings_in(row, PutMinds))


def _sense_of(handler: Row, types: Mapping[int, type[Ping]]) -> Sense:
    options = {name: handler[name] for name in HANDLER_OPTIONS}
    return Sense(types[handler["type"]], **settings_in(handler["sense"], PutSenses), **options)


def _seat(rows: Rows, listener: ListenerEntry, mind_id: int, mind: Mind) -> object:
    if rows.entry(PutMinds, mind_id):
        listener.owner.attach(mind)
    else:
        with rows.giving(PutMinds, mind_id):
            listener.owner.attach(mind)
    return mind
