"""Handlers that run outside the step: threaded ones, and coroutines."""

from __future__ import annotations

import sys
from collections import deque
from collections.abc import Callable, Coroutine
from concurrent import futures
from typing import Any

_HAS_THREADS = sys.platform != "emscripten"


class Workers:
    def __init__(self) -> None:
        self._pool: futures.ThreadPoolExecutor | None = None
        self._tasks: set[object] = set()
        self.failures: deque[Exception] = deque()

    def submit(self, work: Callable[[], object], note: str) -> None:
        if not _HAS_THREADS:
            self._run(work, note)
            return
        self._pool = self._pool or futures.ThreadPoolExecutor(thread_name_prefix="pings")
        self._pool.submit(self._run, work, note)

    def spawn(self, coroutine: Coroutine[Any, Any, object], note: str) -> None:
        """Hand it to the running event loop. With none, only running it now can finish it."""
        import asyncio  # Not at the top: it imports `signal`, which takes Ctrl-C from Godot.

        try:
            loop = asyncio.get_running_loop()
        except RuntimeError:
            self._run(lambda: asyncio.run(coroutine), note)
            return
        task = loop.create_task(coroutine)
        self._tasks.add(task)  # The loop holds its tasks weakly.

        def finish(_: object) -> None:
            self._tasks.discard(task)
            if not task.cancelled():
                self._run(task.result, note)

        task.add_done_callback(finish)

    def wait(self) -> None:
        if self._pool:
            self._pool.shutdown()
            self._pool = None

    def take_failures(self) -> list[Exception]:
        return [self.failures.popleft() for _ in range(len(self.failures))]

    def _run(self, work: Callable[[], object], note: str) -> None:
        try:
            work()
        except Exception as error:  # noqa: BLE001
            error.add_note(note)
            self.failures.append(error)
