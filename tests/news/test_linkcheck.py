import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.news.samples import link_post


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200 if self.path.startswith("/good") else 404)
        self.send_header("Content-Length", "0")
        self.end_headers()

    do_HEAD = do_GET  # noqa: N815


@pytest.fixture
def root(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_linkcheck_sees_links_that_no_page_shows_and_names_their_file(site, root):
    news = f"""
        - date: 2024-01-02
          text: "[One]({root}/good) and [two]({root}/gone)"
          items:
            - link: {root}/nested
        """
    site.write({"news.yml": news, "blogs/a.md": link_post("A", "2024-01-01", f"{root}/good-post")})
    build = site.build("linkcheck")
    results = map(json.loads, build.text("output.json").splitlines())
    assert {(r["uri"], r["status"], r["filename"], r["lineno"]) for r in results} == {
        (f"{root}/good", "working", "news.yml", 2),
        (f"{root}/gone", "broken", "news.yml", 2),
        (f"{root}/nested", "broken", "news.yml", 4),
        (f"{root}/good-post", "working", "blogs/a.md", 4),
    }
    assert build.app.statuscode == 1
