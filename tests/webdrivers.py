"""Drive the system's Firefox and WebKit with WebDriver's commands.

Playwright needs builds of its own, and Selenium needs geckodriver, which Debian lacks. Firefox
takes the same commands directly, through its Marionette port.
"""

import base64
import io
import json
import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager
from http.client import HTTPConnection

import pytest
from PIL import Image

PATIENCE = 90
TAB, ENTER, ESCAPE, RIGHT = "\ue004", "\ue007", "\ue00c", "\ue014"

# Each command's name in Marionette, and its method and path in WebDriver.
_ROUTES = {
    "Navigate": ("POST", "url"),
    "ExecuteScript": ("POST", "execute/sync"),
    "PerformActions": ("POST", "actions"),
    "TakeScreenshot": ("GET", "screenshot"),
}

# With port 0, Firefox chooses a free one and writes it into the profile. It calls no other host.
_FIREFOX_SETTINGS = """
user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
"""


class DriverError(Exception):
    pass


def wait_for(condition, what):
    """The first true result. An error means "not yet": a page or a port may still be opening."""
    deadline, last = time.monotonic() + PATIENCE, None
    while time.monotonic() < deadline:
        try:
            if last := condition():
                return last
        except (DriverError, OSError) as error:
            last = error
        time.sleep(0.1)
    pytest.fail(f"waited in vain for {what}; last got {last!r}")


class Window:
    """A browser's window. ``send`` takes a command's name and its parameters."""

    def __init__(self, send):
        self.send = send

    def visit(self, url):
        self.send("Navigate", {"url": url})

    def evaluate(self, expression):
        return self.send("ExecuteScript", {"script": f"return {expression}", "args": []})

    def wait(self, expression):
        return wait_for(lambda: self.evaluate(expression), expression)

    def press(self, keys):
        actions = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self.send("PerformActions", {"actions": [{"type": "key", "id": "k", "actions": actions}]})

    def screenshot(self):
        """What the window shows, with one pixel for each of the page's."""
        data = base64.b64decode(self.send("TakeScreenshot", {"full": False, "hash": False}))
        return Image.open(io.BytesIO(data)).convert("RGB")


@contextmanager
def _running(command, home):
    """Run programs with a home of their own, and end them and their children afterwards."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    with (home / "browser.log").open("wb") as log:
        process = subprocess.Popen(
            command, env=kept | {"HOME": str(home)}, stdout=log, stderr=log, start_new_session=True
        )
    try:
        yield
    finally:
        os.killpg(process.pid, signal.SIGTERM)
        process.wait()


def _require(*programs):
    if missing := [name for name in programs if not shutil.which(name)]:
        pytest.skip(f"no {' or '.join(missing)} on PATH: .ci/run names the packages")


@contextmanager
def firefox(home):
    _require("firefox-esr")
    (home / "user.js").write_text(_FIREFOX_SETTINGS)
    command = ["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", str(home)]
    with _running(command, home):
        port = wait_for((home / "MarionetteActivePort").read_text, "Firefox to start")
        connection = socket.create_connection(("127.0.0.1", int(port)), PATIENCE)
        with connection, connection.makefile("rb") as replies:

            def receive():
                length = b""
                while (digit := replies.read(1)).isdigit():
                    length += digit
                return json.loads(replies.read(int(length)))

            def send(name, parameters):
                message = json.dumps([0, 0, f"WebDriver:{name}", parameters])
                connection.sendall(f"{len(message)}:{message}".encode())
                _, _, error, result = receive()
                if error:
                    raise DriverError(error["message"])
                return (result or {}).get("value")

            receive()  # Its greeting.
            send("NewSession", {})
            yield Window(send)


@contextmanager
def webkit(home):
    _require("WebKitWebDriver", "xvfb-run")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    def request(method, path, parameters=None):
        connection = HTTPConnection("127.0.0.1", port, timeout=PATIENCE)
        try:
            connection.request(method, path, json.dumps(parameters) if method == "POST" else None)
            response = connection.getresponse()
            value = json.load(response)["value"]
        finally:
            connection.close()
        if response.status != 200:
            raise DriverError(value["message"])
        return value

    with _running(["xvfb-run", "--auto-servernum", "WebKitWebDriver", f"--port={port}"], home):
        wait_for(lambda: request("GET", "/status"), "WebKit's driver to start")
        session = f"/session/{request('POST', '/session', {'capabilities': {}})['sessionId']}"

        def send(name, parameters):
            method, path = _ROUTES[name]
            return request(method, f"{session}/{path}", parameters)

        yield Window(send)
