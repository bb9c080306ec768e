"""The preview's HTTP server, which answers only on this machine."""

from __future__ import annotations

import errno
import json
import mimetypes
import os
import re
import sys
from dataclasses import asdict
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer
from typing import TYPE_CHECKING
from urllib.parse import parse_qsl, quote, unquote

from benchpost.serve.missing import Explanation

if TYPE_CHECKING:
    from collections.abc import Iterable

    from benchpost.serve.state import PreviewState

HOST = "127.0.0.1"
_OWN = "/_benchpost/"
_STATIC = Path(__file__).parent / "static"
_LONGEST_POLL_SECONDS = 25
# Refusing other host names stops DNS rebinding, by which another site could read the drafts.
_LOCAL_HOST = re.compile(r"(?:127\.0\.0\.1|\[::1\]|(?:[\w-]+\.)*localhost)(?::\d+)?", re.I)
_RANGE = re.compile(r"bytes=(\d{1,15})-(\d{0,15})")
_END_OF_HEAD = re.compile(rb"</head\s*>|\Z", re.I)
# Python's own table, since a system's may call scripts plain text.
_TYPES = mimetypes.MimeTypes()
_TYPES.add_type("image/webp", ".webp")


class Server(ThreadingTCPServer):
    """Serves the preview's files and status on the loopback address."""

    daemon_threads = True
    request_queue_size = 64
    allow_reuse_address = os.name != "nt"  # There it would let two programs share the port.

    def __init__(self, port: int, state: PreviewState) -> None:
        super().__init__((HOST, port), _Handler)
        self.state = state

    @property
    def url(self) -> str:
        """The address of the home page."""
        return f"http://{HOST}:{self.server_address[1]}/"

    def handle_error(self, request: object, client_address: object) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # A tab was closed or reloaded.
            print(f"A request failed: {sys.exception()!r}", file=sys.stderr)


def listen(ports: Iterable[int], state: PreviewState) -> Server | None:
    """A server on the first of the ports that is free."""
    for port in ports:
        try:
            return Server(port, state)
        except OSError as error:
            if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                raise
    return None


def with_live_reload(page: bytes, name: str, version: str) -> bytes:
    """Add the live-reload script to a page as it is served; the file on disk stays as built."""
    tag = f'<script src="{_OWN}live.js" data-file="{quote(name)}" data-version="{version}" defer>'
    return _END_OF_HEAD.sub(lambda end: f"{tag}</script>".encode() + end[0], page, count=1)


class _Handler(BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        path, _, query = self.path.partition("?")
        if not _LOCAL_HOST.fullmatch(self.headers.get("Host", HOST)):
            message = f"The preview answers only at {self.server.url}"
            self._send(HTTPStatus.FORBIDDEN, "text/plain", message.encode())
        elif path == f"{_OWN}status":
            asked = dict(parse_qsl(query, keep_blank_values=True))
            timeout = 0 if "now" in asked else _LONGEST_POLL_SECONDS
            status = self.server.state.status(asked.get("since", ""), timeout)
            self._send(HTTPStatus.OK, "application/json", json.dumps(asdict(status)).encode())
        elif path in (f"{_OWN}live.js", f"{_OWN}live.css"):
            self._send_content(path, (_STATIC / path.removeprefix(_OWN)).read_bytes())
        else:
            self._send_file(unquote(path).lstrip("/"), query)

    do_HEAD = do_GET  # noqa: N815

    def log_message(self, format: str, *args: object) -> None:
        """Log no requests: the terminal is for the site's problems."""

    def _send_file(self, name: str, query: str) -> None:
        state = self.server.state
        if not name or name.endswith("/"):
            name += "index.html"
        elif state.has(f"{name}/index.html"):
            address = f"/{quote(name)}/?{quote(query, safe='%&=+')}".removesuffix("?")
            self._send(HTTPStatus.FOUND, "text/plain", b"", Location=address)
            return
        content, version = state.read(name)
        if isinstance(content, Explanation):
            status = HTTPStatus.SERVICE_UNAVAILABLE if state.is_building else HTTPStatus.NOT_FOUND
            self._send(status, "text/html", with_live_reload(content.html(), name, version))
        elif name.endswith((".html", ".htm")):
            self._send(HTTPStatus.OK, "text/html", with_live_reload(content, name, version))
        else:
            self._send_content(name, content)

    def _send_content(self, name: str, content: bytes) -> None:
        kind, packing = _TYPES.guess_type(f"/{name}")
        kind = kind if kind and not packing else "application/octet-stream"
        wanted = _RANGE.fullmatch(self.headers.get("Range", ""))  # For seeking in a video.
        start = int(wanted[1]) if wanted else 0
        if wanted and (part := content[start : int(wanted[2]) + 1 if wanted[2] else None]):
            extent = f"bytes {start}-{start + len(part) - 1}/{len(content)}"
            self._send(HTTPStatus.PARTIAL_CONTENT, kind, part, **{"Content-Range": extent})
        else:
            self._send(HTTPStatus.OK, kind, content)

    def _send(self, status: HTTPStatus, kind: str, body: bytes, **headers: str) -> None:
        self.send_response(status)
        is_text = kind.startswith("text/") and kind != "text/html"  # A page names its own.
        headers["Content-Type"] = f"{kind}; charset=utf-8" if is_text else kind
        headers |= {"Content-Length": str(len(body)), "Cache-Control": "no-store"}
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)
