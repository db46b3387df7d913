"""A recording as one web page. Python works out every answer, and the scripts only show them."""

import math
import shlex
from pathlib import Path

from ...protocol.constants import OUTCOME_NAMES
from ...protocol.enums import Ending
from ...recordings.recording import Progress
from ..assembly import assemble
from .answers import answers_to
from .reading import Reading
from .tables import for_json

_SCRIPTS = "model.js figures.js view.js map.js lanes.js list.js details.js main.js"


def render_page(
    path: Path, start: float = 0.0, end: float = math.inf, progress: Progress = lambda _: None
) -> tuple[str, list[str]]:
    """The page, and the notices that it shows."""
    reading = Reading(path, start, end, lambda share: progress(share / 2))
    answers = answers_to(reading, lambda share: progress(0.5 + share / 2))
    command = f"pings history {shlex.quote(path.name)}"
    notices = [
        *reading.notices,
        *(f"{what} Shorter parts have it all: {command} --html OUT --from SECONDS --to SECONDS"
          for what in reading.omissions),
    ]  # fmt: skip
    if reading.cut_at is not None:
        notices.append(
            f"The page is full at {reading.cut_at:.3f} s. "
            f"For the rest: {command} --html OUT --from {math.floor(reading.cut_at * 1000) / 1000}"
        )
    data: dict[str, object] = {
        **{name: for_json(table) for name, table in (reading.tables | answers).items()},
        "file": path.name,
        "command": command,
        "span": [round(each, 4) for each in reading.span],
        "loads": reading.loads,
        # A bug report shouldn't tell where its author keeps files.
        "notices": [each.replace(str(path), path.name) for each in notices],
        "outcomes": OUTCOME_NAMES,
        "whys": [why.name.lower() for why in Ending],
    }
    title = f"Pings history: {path.name}"
    return assemble(__name__, title=title, data=data, scripts=_SCRIPTS.split()), notices
