"""Run a program under a time limit, and judge what Godot printed."""

import os
import re
import signal
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import pytest

TIMEOUT = 60
_GRACE = 15

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_PROBLEM = re.compile(
    r"^(?:(?:USER )?(?:SCRIPT |SHADER )?(?:ERROR|WARNING):|Leaked instance|Traceback \(most).*",
    re.MULTILINE,
)
# Xvfb has no V-Sync, and no Vulkan, which the editor tries whatever the renderer.
_DISPLAY_NOISE = re.compile(
    r"^WARNING: Could not set V-Sync mode.*|^ERROR: .*\n +at: .*rendering_context_driver_vulkan.*",
    re.MULTILINE,
)


def problems_in(output):
    """The error, warning and leak lines."""
    return _PROBLEM.findall(_DISPLAY_NOISE.sub("", output))


@dataclass
class Run:
    output: str  # stdout and stderr, in order
    exit_code: int | None  # None after a time-out

    @property
    def lines(self):
        return self.output.splitlines()

    @property
    def ending(self):
        return "timed out" if self.exit_code is None else f"exited with code {self.exit_code}"

    def check(self, expect=(), exit_code=0):
        """Fail unless each problem line has one of the `expect` texts, and each text is met."""
        __tracebackhide__ = True
        problems = problems_in(self.output)
        faults = [] if self.exit_code == exit_code else [f"Godot {self.ending}"]
        faults += [f"unexpected: {p}" for p in problems if not any(text in p for text in expect)]
        faults += [f"never logged: {t}" for t in expect if not any(t in p for p in problems)]
        if faults:
            pytest.fail("\n".join([*faults, "--- output ---", self.output]))
        return self


def run_process(command, env, timeout=TIMEOUT, heartbeat=None):
    """Run to the end. Each time the program prints `heartbeat`, the time limit starts again."""
    # A file, since a pipe would stay open for as long as any grandchild lives.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        log = Path(folder, "output")
        with log.open("wb") as output:
            process = subprocess.Popen(
                command,
                env=env,
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        try:
            exit_code = _wait(process, log, timeout, heartbeat)
        finally:
            _stop(process)
        return Run(_COLOUR.sub("", log.read_text(encoding="utf-8", errors="replace")), exit_code)


def _wait(process, log, timeout, heartbeat):
    deadline = time.monotonic() + timeout
    with log.open("rb") as output:
        while process.poll() is None and time.monotonic() < deadline:
            time.sleep(0.02)
            news = output.read()
            if heartbeat and heartbeat.encode() in news:
                deadline = time.monotonic() + timeout
            elif not heartbeat and (b"Failed to load script" in news or b"Parse Error" in news):
                # It will never quit.
                deadline = min(deadline, time.monotonic() + _GRACE)
    return process.returncode


def _stop(process):
    if process.poll() is None:
        if os.name == "posix":
            os.killpg(process.pid, signal.SIGKILL)
        else:
            process.kill()
        process.wait()
