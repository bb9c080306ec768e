import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_response(200 if self.path == "/alive" else 404)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{running.server_port}"
        running.shutdown()


def test_links_in_raw_html_and_news_are_visited(site, server):
    site.write(
        {
            "index.md": f"""
                # Home

                [Alive]({server}/alive) and <a href="{server}/inline">inline</a>.

                <div align="center">
                  <a href="{server}/block"><img src="{server}/picture.png" alt="A"></a>
                </div>

                <table><tr><td><a href="{server}/cell">Cell</a></td></tr></table>

                <iframe src="{server}/frame"></iframe>
            """,
            "news.yml": f"""
                - {{date: 2020-01, title: One, link: "{server}/news-link"}}
                - {{date: 2020-02, text: "See [this]({server}/news-text)"}}
            """,
            "blogs/2020-03-04-away.md": f"---\ntitle: Away\nlink: {server}/post\n---\n",
        }
    )
    build = site.build("linkcheck")
    results = map(json.loads, build.text("output.json").splitlines())
    statuses = {one["uri"].removeprefix(f"{server}/"): one["status"] for one in results}
    dead = ("inline", "block", "picture.png", "cell", "frame", "news-link", "news-text", "post")
    assert statuses == {"alive": "working", **dict.fromkeys(dead, "broken")}
