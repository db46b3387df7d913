"""Run Godot and watch its log, since it exits with 0 after a script error, or never exits."""

import contextlib
import os
import re
import subprocess
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from pings_py.cli.errors import CommandError

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_IMPORT_TIMEOUT = 300
# Seconds for the rest of a message to arrive.
_GRACE = 1.0


@dataclass
class GodotRun:
    lines: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    exit_code: int | None = None  # None if it had to be stopped
    script_failed: bool = False

    def failure(self) -> str | None:
        if self.errors:
            return self.errors[0]
        if self.exit_code is None:
            return "Godot didn't finish in time"
        return f"Godot exited with code {self.exit_code}" if self.exit_code else None


def run_godot(
    command: Sequence[str | Path],
    *,
    timeout: float | None,
    env: Mapping[str, str] | None = None,
    echo: bool = False,
) -> GodotRun:
    """With a timeout nobody is watching, so a script error stops the run too."""
    run = GodotRun()
    process = subprocess.Popen(
        command,
        env={**os.environ, **(env or {})},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    reader = threading.Thread(target=_read, args=(process.stdout, run, echo), daemon=True)
    reader.start()
    try:
        if timeout is not None:
            deadline = time.monotonic() + timeout
            while process.poll() is None and not run.script_failed and time.monotonic() < deadline:
                time.sleep(0.02)
        with contextlib.suppress(subprocess.TimeoutExpired):
            run.exit_code = process.wait(None if timeout is None else _GRACE)
    finally:
        process.kill()
        process.wait()
    # Not for ever: a child of Godot's may still hold the pipe.
    reader.join(5 * _GRACE)
    return run


def import_project(godot: Path, project: Path) -> None:
    """Build Godot's cache of classes and assets, without which a project can't run."""
    command: list[str | Path] = [godot, "--headless", "--path", project, "--import"]
    run = run_godot(command, timeout=_IMPORT_TIMEOUT)
    if run.exit_code != 0 or run.script_failed:
        raise CommandError(f"importing {project} failed: {run.failure()}")


def _read(output: IO[str], run: GodotRun, echo: bool) -> None:
    with output:
        for raw_line in output:
            line = _COLOUR.sub("", raw_line).rstrip()
            run.lines.append(line)
            if line.startswith(("ERROR:", "SCRIPT ERROR:")):
                run.errors.append(line)
                run.script_failed |= line.startswith("SCRIPT")
            if echo:
                # After `| head` has gone, Godot still needs its pipe drained.
                with contextlib.suppress(BrokenPipeError):
                    print(line, flush=True)
