"""Ends the child when Godot is gone, however it went.

The end of the request pipe is no sign: Godot's later children inherit it and keep it open.
"""

import contextlib
import os
import signal
import sys
import threading
import time

_PR_SET_PDEATHSIG = 1
_POLL_SECONDS = 0.25


def exit_with_parent(parent: int, started_by_main_thread: bool) -> None:
    """Arrange for this process to end soon after the process `parent` does."""
    # Linux can do it even while a runaway call holds the GIL. It follows the thread that started
    # us, though, and only the main thread lasts as long as Godot.
    if sys.platform == "linux" and started_by_main_thread:
        with contextlib.suppress(ImportError):  # some Pythons are built without ctypes
            import ctypes

            ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
    threading.Thread(target=_wait_and_exit, args=(parent,), daemon=True).start()


def _wait_and_exit(parent: int) -> None:
    try:
        if sys.platform == "win32":
            import _winapi

            handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, parent)
            _winapi.WaitForSingleObject(handle, _winapi.INFINITE)
        else:
            # A launcher may stand between us, so look at both our parent and Godot.
            launcher = os.getppid()
            while os.getppid() == launcher:
                os.kill(parent, 0)
                time.sleep(_POLL_SECONDS)
    finally:
        os._exit(1)
