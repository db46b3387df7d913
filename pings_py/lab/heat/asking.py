"""The core's questions about places, put to a world as it stands."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...api.anchor import Anchor, anchor_entry
from ...api.ping import Ping, emitted_values
from ...api.tables.live_pings import emit_of
from ...api.world import World, host_of, runner_of
from ...core.asking.heat.heat import Heat
from ...core.asking.heat.survey import Survey
from ...protocol import checks
from ...protocol.commands import Emit
from ...protocol.ids import NO_ID
from ...protocol.pictures import AskHeat, AskPlaces, AskSurvey


class Places(NamedTuple):
    """As the answer to `AskPlaces` has them."""

    position: NDArray[np.float32]
    storey: NDArray[np.int32]
    neighbours: NDArray[np.int32]
    """(m, 2) places."""
    cell: float
    lift: float


def places_in(
    world: World,
    thief: Anchor | None,
    cell: float | None = None,
    *,
    is_2d: bool = False,
    mask: int = 1,
    seeds: Iterable[Sequence[float]] = (),
    radius: float | None = None,
) -> Places:
    """They have neighbours if the walker has a `radius`, which may be 0."""
    if cell is not None and not checks.finite_amount("cell", cell):
        raise ValueError("cell must be above 0")
    ask = AskPlaces(
        is_2d=is_2d,
        cell=float(cell or 0),
        thief=anchor_entry(thief).id if thief else NO_ID,
        mask=mask,
        seeds=np.array([*seeds], np.float32).reshape(-1, 3),
        with_neighbours=radius is not None,
        radius=radius or 0.0,
    )
    found = _answer(world, ask)
    return Places(**found | {"neighbours": found["neighbours"].reshape(-1, 2)})


def survey(
    world: World,
    ping: Ping,
    thief: Anchor | None,
    points: ArrayLike,
    *,
    is_watched: bool = False,
    is_2d: bool = False,
) -> Survey:
    """With no thief, a sight has the usual body, which in 2D is one point."""
    ask = AskSurvey(_row_of(world, ping, thief, is_2d), np.asarray(points), is_watched)
    return cast("Survey", _answer(world, ask))


def heat_at(
    world: World, ping: Ping, thief: Anchor | None, points: ArrayLike, stage: str, is_2d: bool
) -> Heat:
    ask = AskHeat(_row_of(world, ping, thief, is_2d), np.asarray(points), stage)
    return cast("Heat", _answer(world, ask))


def _row_of(world: World, ping: Ping, thief: Anchor | None, is_2d: bool) -> Emit:
    kind, source = host_of(world).type_id(type(ping)), anchor_entry(thief).id if thief else NO_ID
    row = emit_of([(NO_ID, kind, source, True, NO_ID, 0, *emitted_values(ping))])
    row.is_2d[0] = is_2d
    return row


def _answer(world: World, command: object) -> Any:
    runner_of(world).live.flush()
    answer = runner_of(world).work(command)
    host_of(world).raise_failures()
    return answer
