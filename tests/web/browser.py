"""Serves a folder from this machine, and plays the game in it in Chromium."""

import contextlib
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from tests.pages.browser import Browser

HOST = "127.0.0.1"
_OPTIONS = (f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {HOST}", "--enable-unsafe-swiftshader")
# What a game with threads needs of its server.
ISOLATION = {
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Embedder-Policy": "require-corp",
}


class Player(Browser):
    def __init__(self, binary, profile):
        super().__init__(binary, profile, *_OPTIONS)
        # With no GPU, drawing is most of the work.
        self.resize(640, 400)

    def wait_for(self, text, seconds=180):
        """Return the console's first line with it."""
        deadline = time.monotonic() + seconds
        while not (found := [line for line in self.console if text in line]):
            assert time.monotonic() < deadline, (text, self.console, self.problems)
            time.sleep(0.1)
            self.ask("0")  # which takes in what has happened
        return found[0]


class _Handler(SimpleHTTPRequestHandler):
    def end_headers(self):
        for header in self.server.added_headers.items():
            self.send_header(*header)
        super().end_headers()

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def served(folder, headers=None):
    """Gives the folder's address, which is not at the server's root."""
    with ThreadingHTTPServer((HOST, 0), partial(_Handler, directory=folder.parent)) as server:
        server.added_headers = headers or {}
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://{HOST}:{server.server_port}/{folder.name}/"
        finally:
            server.shutdown()
