"""Headless Chromium on a local file, driven through the pipes of its DevTools protocol."""

import base64
import json
import os
import select
import subprocess

_TIMEOUT = 60
_OPTIONS = (
    "--headless",
    "--remote-debugging-pipe",
    "--window-size=1280,900",
    "--no-first-run",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND",
)

_MODIFIERS = {"Alt": 1, "Control": 2, "Shift": 8}
# Chromium's own handling of a key, such as a Tab's, goes by these codes.
_KEY_CODES = {"Backspace": 8, "Tab": 9, "Enter": 13, "Escape": 27, "PageUp": 33, "PageDown": 34}
_KEY_CODES |= {"End": 35, "Home": 36, "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39}
_KEY_CODES |= {"ArrowDown": 40, " ": 32}


class Browser:
    def __init__(self, binary, profile, *options):
        self.problems = []
        self.requests = []
        self.console = []
        self._unread = b""
        self._last_id = 0
        self._session = {}
        self._is_loaded = False
        sandbox = ["--no-sandbox"] if os.geteuid() == 0 else []
        command = [binary, *_OPTIONS, *options, *sandbox, f"--user-data-dir={profile}"]
        # Chromium reads the protocol from descriptor 3 and writes it to 4.
        self._process = subprocess.Popen(
            [
                "sh",
                "-c",
                'exec "$@" 3<&0 4>&1 </dev/null >/dev/null',
                "sh",
                *command,
                "about:blank",
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
        )
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", **target, flatten=True)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        self.resize(1280, 800)

    def resize(self, width, height):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)

    def settle(self):
        """Wait until the page has been drawn."""
        frames = "new Promise((go) => requestAnimationFrame(() => requestAnimationFrame(go)))"
        self.call("Runtime.evaluate", expression=frames, awaitPromise=True)

    def screenshot(self, path):
        self.settle()
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))

    def open(self, path, fragment=""):
        self.visit(path.as_uri() + fragment)

    def visit(self, address):
        for url in ("about:blank", address):
            self.problems, self.requests, self.console, self._is_loaded = [], [], [], False
            self.call("Page.navigate", url=url)
            while not self._is_loaded:
                self._receive()

    def ask(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def texts(self, selector):
        return self.ask(
            f"[...document.querySelectorAll({json.dumps(selector)})].map((x) => x.textContent)"
        )

    def box(self, selector):
        return self.ask(
            f"document.querySelector({json.dumps(selector)}).getBoundingClientRect().toJSON()"
        )

    def click(self, selector, count=1):
        self.ask(
            f"document.querySelector({json.dumps(selector)}).scrollIntoView({{block: 'nearest'}})"
        )
        box = self.box(selector)
        self.click_at(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, count)

    def click_at(self, x, y, count=1):
        for nth in range(1, count + 1):
            for kind in ("mousePressed", "mouseReleased"):
                self.mouse(kind, x, y, button="left", clickCount=nth)

    def drag(self, start, end):
        self.mouse("mousePressed", *start, button="left", clickCount=1)
        self.mouse("mouseMoved", *end, button="left", buttons=1)
        self.mouse("mouseReleased", *end, button="left", clickCount=1)

    def mouse(self, kind, x, y, **details):
        self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, **details)

    def press(self, *keys):
        """Each is a character or a name, such as "Tab" or "Shift+ArrowLeft"."""
        for each in keys:
            *held, key = each.split("+") if len(each) > 1 else [each]
            event = {"key": key, "modifiers": sum(_MODIFIERS[name] for name in held)}
            event["code"] = f"Key{key.upper()}" if len(key) == 1 and key.isalpha() else key
            event["windowsVirtualKeyCode"] = _KEY_CODES.get(key, 0)
            text = key if len(key) == 1 else "\r" * (key == "Enter")
            self.call("Input.dispatchKeyEvent", type="keyDown", text=text, **event)
            self.call("Input.dispatchKeyEvent", type="keyUp", **event)

    def call(self, method, **params):
        self._last_id += 1
        message = {"id": self._last_id, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        while (answer := self._receive()).get("id") != self._last_id:
            pass
        assert "error" not in answer, answer
        return answer["result"]

    def close(self):
        with self._process:
            self._process.terminate()

    def _receive(self):
        while b"\0" not in self._unread:
            assert select.select([self._process.stdout], [], [], _TIMEOUT)[0], "Chromium hangs"
            chunk = self._process.stdout.read(1 << 16)
            assert chunk, "Chromium has quit"
            self._unread += chunk
        text, _, self._unread = self._unread.partition(b"\0")
        message = json.loads(text)
        match message.get("method"):
            case "Page.loadEventFired":
                self._is_loaded = True
            case "Network.requestWillBeSent":
                self.requests.append(message["params"]["request"]["url"])
            case "Runtime.consoleAPICalled":
                parts = message["params"]["args"]
                self.console.append(" ".join(str(part.get("value", part)) for part in parts))
            case "Runtime.exceptionThrown" | "Log.entryAdded":
                self.problems.append(message["params"])
        return message
