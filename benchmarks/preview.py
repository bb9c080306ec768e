"""Time a tool's live preview, from a save until the page is served with the new words."""

from __future__ import annotations

import socket
import subprocess
import sys
import time
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from benchmarks.tools import Site

_POLL_SECONDS = 0.01
_PATIENCE_SECONDS = 900
_IDLE_SECONDS = 20
"""A writer reads the page before saving again, and the tool finishes what it does meanwhile."""


def time_preview(site: Site, saves: int, idle_seconds: float = _IDLE_SECONDS) -> list[float]:
    """The seconds on the clock that each save takes. Every tool is asked in the same way."""
    address, port = site.address_of_post(), _free_port()
    command = [part.format(port=port) for part in site.tool.preview]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, cwd=site.folder, stdout=quiet, stderr=quiet) as server:

        def wait_for(word: str) -> float:
            started = time.perf_counter()
            while word.encode() not in _get(port, address):
                if server.poll() is not None or time.perf_counter() - started > _PATIENCE_SECONDS:
                    sys.exit(f"The preview of {site.tool.name} never served the edit")
                time.sleep(_POLL_SECONDS)
            return time.perf_counter() - started

        try:
            wait_for("</")
            waits = []
            for _ in range(saves + 1):
                time.sleep(idle_seconds)
                waits.append(wait_for(site.edit()))
            return waits[1:]  # The first save may have met the tool still starting.
        finally:
            server.terminate()


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


def _get(port: int, address: str) -> bytes:
    with suppress(OSError, HTTPException), closing(HTTPConnection("127.0.0.1", port)) as server:
        server.request("GET", address)
        response = server.getresponse()
        return response.read() if response.status == 200 else b""
    return b""
