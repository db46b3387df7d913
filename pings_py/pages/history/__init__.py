"""A recording's timeline as one web page that needs nothing else."""

import base64
import hashlib
import json
from importlib.resources import files
from string import Template
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...protocol.constants import OUTCOME_NAMES
from ...protocol.enums import Ending
from ...protocol.ids import INDEX_BITS
from ...recordings.recording import Recording

_SCRIPTS = ("model.js", "map.js", "lanes.js", "panel.js", "main.js")
_ID_COLUMNS = ("id", "ping", "cause", "listener")
_MOST_ROWS = 500_000


def render_page(recording: Recording) -> str:
    timeline = recording.timeline
    if (rows := sum(table.size for table in timeline)) > _MOST_ROWS:
        raise ValueError(
            f"a page holds up to {_MOST_ROWS:,} rows, not {rows:,}; "
            "choose a part with --from and --to"
        )
    data: dict[str, object] = {
        name: {column: _for_json(column, values) for column, values in columns.items()}
        for name, columns in timeline.as_plain().items()
    }
    data |= {
        "file": recording.path.name,
        "span": recording.span,
        # A bug report shouldn't tell where its author keeps files.
        "notices": [x.replace(str(recording.path), recording.path.name) for x in recording.notices],
        "outcomes": OUTCOME_NAMES,
        "whys": [why.name.lower() for why in Ending],
    }
    script, style = "".join(map(_read, _SCRIPTS)), _read("page.css")
    return Template(_read("page.html")).substitute(
        # With no "<" in it, nothing that a game has named can end the element.
        data=json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c"),
        script=script,
        style=style,
        script_hash=_digest(script),
        style_hash=_digest(style),
    )


def _for_json(column: str, values: NDArray[Any]) -> Any:
    """Ids become the numbers that people see, and what isn't finite becomes null."""
    if column in _ID_COLUMNS:
        return (values >> INDEX_BITS).tolist()
    if values.dtype.kind == "f":
        rounded = values.astype(np.float64).round(4 if column == "time" else 3).astype(object)
        rounded[~np.isfinite(values)] = None
        return rounded.tolist()
    return values.tolist()


def _read(name: str) -> str:
    return (files(__name__) / name).read_text("utf-8")


def _digest(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
