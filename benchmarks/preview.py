"""Time ``benchpost serve`` from a save to the new page, as a browser would get it."""

from __future__ import annotations

import json
import re
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import dataclass, field
from http.client import HTTPConnection
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from benchmarks.tools import Site

_PAUSE_SECONDS = 5
"""A writer looks at the page before saving again."""


@dataclass
class Waits:
    """Seconds on the clock."""

    page: list[float] = field(default_factory=list)
    whole_site: list[float] = field(default_factory=list)
    page_while_building: list[float] = field(default_factory=list)


class _Browser:
    def __init__(self, site: Site, connection: HTTPConnection) -> None:
        self.site, self.connection = site, connection
        self.page = site.post.relative_to(site.folder).with_suffix(".html").as_posix()
        self.status: dict[str, Any] = {"version": "", "is_building": True}

    def save(self) -> float:
        """Edit the post, and wait until it is served."""
        started, word = time.perf_counter(), self.site.edit().encode()
        while True:
            self._wait_for_news()
            if word in self._get(self.page):
                return time.perf_counter() - started

    def settle(self) -> float:
        started = time.perf_counter()
        while self.status["is_building"]:
            self._wait_for_news()
        return time.perf_counter() - started

    def _wait_for_news(self) -> None:
        self.status = json.loads(self._get(f"_benchpost/status?since={self.status['version']}"))
        if self.status["has_failed"]:
            sys.exit(f"The preview failed: {self.status['notices']}")

    def _get(self, path: str) -> bytes:
        self.connection.request("GET", f"/{path}")
        return self.connection.getresponse().read()


def time_preview(site: Site, saves: int) -> Waits:
    command = [sys.executable, "-m", "benchpost", "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=site.folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            address = re.search(r"http://([^/]+)", server.stdout.readline())
            if not address:
                sys.exit("The preview did not start")
            with closing(HTTPConnection(address[1])) as connection:
                return _time_saves(_Browser(site, connection), saves)
        finally:
            server.terminate()


def _time_saves(browser: _Browser, saves: int) -> Waits:
    waits = Waits()
    browser.settle()
    for _ in range(saves):
        time.sleep(_PAUSE_SECONDS)
        waits.page.append(browser.save())
        waits.whole_site.append(waits.page[-1] + browser.settle())
    for _ in range(saves):
        browser.save()
        waits.page_while_building.append(browser.save())
        browser.settle()
    return waits
