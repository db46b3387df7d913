"""Run another program. pip's build imports this too, so it needs only the standard library."""

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path


class ToolError(Exception):
    """A tool can't do its work. The message says why."""


def run(
    *command: str | Path,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    is_shown: bool = False,
) -> str:
    """Return what it printed, unless that is shown as it comes. `env` adds to ours."""
    name = Path(command[0]).name
    try:
        result = subprocess.run(
            command,
            cwd=cwd,
            env={**os.environ, **(env or {})},
            stdout=None if is_shown else subprocess.PIPE,
            stderr=None if is_shown else subprocess.STDOUT,
            text=True,
            errors="replace",
            check=False,
        )
    except FileNotFoundError:
        raise ToolError(f"this needs {name}") from None
    output = (result.stdout or "").strip()
    if result.returncode != 0:
        raise ToolError(
            f"{name} failed" + (", for the reason above" if is_shown else f":\n{output}")
        )
    return output
