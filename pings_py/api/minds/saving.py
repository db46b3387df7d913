"""The host's half of saving and loading minds: the objects that their traces name."""

from collections.abc import Callable
from typing import Any

from ..anchor import inner_source
from .entries import MindEntry, Minds
from .mind import Mind, entry_of


def describe_traces(
    minds: Minds, refer: Callable[[object], dict[str, object]]
) -> list[dict[str, Any]]:
    """`refer` gives an object's `source` and `source_number`, as for a ping."""
    return [
        {"id": trace.id, **refer(trace.source)}
        | {"mind": refer(mind.owner)["source"], "told_by": refer(trace.owner.told_by)["source"]}
        for mind in filter(None, minds.live.host.registry(MindEntry).by_index)
        for trace in mind.traces.values()
    ]


def ids_for(minds: Minds, mind: object, source: object, teller: object) -> dict[str, int] | None:
    """What `restore_command` needs for a saved trace."""
    if not isinstance(mind, Mind):
        return None
    teller_id = minds.borrow(inner_source(teller))
    return {"mind": entry_of(mind).id, "source": minds.borrow(source), "told_by": teller_id}
