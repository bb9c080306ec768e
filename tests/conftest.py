import gc
import logging
import os
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import jinja2
import pytest
from hypothesis import settings

from benchpost.core.session import tune_collector
from tests.sites import CORPUS, Site

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)  # Before -m selects by marker.
def pytest_collection_modifyitems(items):
    no_corpus = pytest.mark.skip(reason="set BENCHPOST_CORPUS to a checkout of DeepSpeed")
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker("browser")
        if item.get_closest_marker("corpus") and not CORPUS.is_dir():
            item.add_marker(no_corpus)


@pytest.fixture(scope="session", autouse=True)
def _compile_each_template_once():
    """Compiling the theme's templates is half the time of a small build."""
    compile_template, compiled = jinja2.Environment.compile, {}

    def compile_once(env, source, name=None, filename=None, *args, **kwargs):
        escapes = env.autoescape(name) if callable(env.autoescape) else env.autoescape
        options = (type(env), env.lexer, escapes, *env.extensions, *env.filters)
        key = (source, name, filename, options, args, *kwargs.items())
        if key not in compiled:
            compiled[key] = compile_template(env, source, name, filename, *args, **kwargs)
        return compiled[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jinja2.Environment, "compile", compile_once)
        yield


@pytest.fixture(scope="session", autouse=True)
def _skip_needless_work():
    """Drop the debug records that no test reads, and collect garbage as the commands do."""
    logging.disable(logging.DEBUG)
    tune_collector()


@pytest.fixture(autouse=True)
def _plain_environment(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("READTHEDOCS", "SOURCE_DATE_EPOCH")):
            monkeypatch.delenv(name)


@pytest.fixture(autouse=True)
def _thaw_collector():
    """Commands freeze the collector. Frozen types outlive Python, and nanobind reports a leak."""
    yield
    gc.unfreeze()


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)


@pytest.fixture(scope="session")
def browser():
    """Playwright driving the Chromium on PATH."""
    from playwright.sync_api import sync_playwright

    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        pytest.skip("no Chromium on PATH: install it to run the browser tests")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200 if self.path in self.server.paths else 404)
        self.send_header("Content-Length", "0")
        self.end_headers()

    do_HEAD = do_GET  # noqa: N815


@pytest.fixture
def serve(monkeypatch):
    """Give it the paths that exist, and get the address of a server on loopback."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()

        def address(*paths):
            server.paths = paths
            return f"http://127.0.0.1:{server.server_port}"

        yield address
        server.shutdown()
