"""A real ``benchpost serve`` on a free loopback port, and ways to wait for it."""

import json
import re
import signal
import subprocess
import sys
import time
from http.client import HTTPConnection

PATIENCE = 180
"""Seconds after which a test gives up. Nothing is timed against it."""


def eventually(find):
    deadline = time.monotonic() + PATIENCE
    while not (found := find()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


def request(port, path, method="GET", **headers):
    """Send the path as it is written. The response has its ``body``."""
    connection = HTTPConnection("127.0.0.1", port, timeout=PATIENCE)
    try:
        connection.request(method, path, headers=headers)
        response = connection.getresponse()
        response.body = response.read()
        return response
    finally:
        connection.close()


def serve_command(site, *options):
    return [sys.executable, "-m", "benchpost", "serve", str(site.src), *options]


def refusal(site, *options):
    """What a preview says when it cannot start."""
    command = serve_command(site, *options)
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 1
    return done.stderr


class Preview:
    def __init__(self, site):
        self.site = site
        self.out = site.src / "_build/preview/html"
        self.log = site.src / "messages.txt"  # Where a careless redirection would put it.
        with self.log.open("w") as log:
            command = serve_command(site, "--port", "0")
            self.process = subprocess.Popen(command, stdout=log, stderr=log)
        try:
            self.url = eventually(lambda: re.search(r"at (\S+) \(Ctrl-C", self.log.read_text()))[1]
        except AssertionError:
            self.process.kill()
            raise
        self.port = int(self.url.rstrip("/").rpartition(":")[2])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._stop(signal.SIGTERM)

    def _stop(self, number):
        """A preview that will not stop fails its test, and is killed."""
        self.process.send_signal(number)
        try:
            return self.process.wait(PATIENCE)
        finally:
            self.process.kill()

    def text(self, path):
        return request(self.port, f"/{path}").body.decode()

    def status(self):
        return json.loads(self.text("_benchpost/status"))

    def settled(self, after=""):
        """The status once no build is running or due."""

        def find():
            status = self.status()
            return not status["is_building"] and status["version"] != after and status

        return eventually(find)

    def save(self, files):
        """Write as ``Site.write`` does, and wait for the preview to settle."""
        version = self.status()["version"]
        self.site.write(files)
        return self.settled(after=version)

    def interrupt(self):
        return self._stop(signal.SIGINT)


def post(title, text="Words.", date="2024-01-01", more=""):
    return f"---\ndate: {date}\ntags: [speed]\n{more}---\n# {title}\n\n{text}\n"
