"""What is served, and what browsers are told, with no Sphinx behind it."""

import socket
from threading import Thread

import pytest

from benchpost.serve.model import Outcome
from benchpost.serve.server import listen
from benchpost.serve.state import PreviewState
from tests.serve.previews import request


@pytest.fixture
def out(tmp_path):
    (tmp_path / "html/blogs").mkdir(parents=True)
    (tmp_path / "html/blogs/index.html").write_text("<head></head>Blog")
    (tmp_path / "html/图 1.js").write_text("0123456789")
    (tmp_path / "secret.txt").write_text("private")
    return tmp_path / "html"


@pytest.fixture
def state(out):
    state = PreviewState(out)
    state.show_outcome(Outcome(), (), is_last=True)
    return state


@pytest.fixture
def port(state):
    with listen([0], state) as server:
        assert server.server_address[0] == "127.0.0.1"
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server.server_address[1]
        server.shutdown()


def test_pages_get_the_script_and_other_files_stay_as_they_are(port):
    page = request(port, "/blogs/?q=1")
    assert page.body.startswith(b'<head><script src="/_benchpost/live.js"')
    assert page.body.endswith(b"</script></head>Blog")
    assert page.headers["Cache-Control"] == "no-store"
    script = request(port, "/%E5%9B%BE%201.js")
    assert script.body == b"0123456789"
    assert "javascript" in script.headers["Content-Type"]
    assert request(port, "/%E5%9B%BE%201.js", "HEAD").headers["Content-Length"] == "10"


@pytest.mark.parametrize(("asked", "body"), [("2-4", b"234"), ("8-", b"89"), ("8-99", b"89")])
def test_part_of_a_file(port, asked, body):
    response = request(port, "/%E5%9B%BE%201.js", Range=f"bytes={asked}")
    assert (response.status, response.body) == (206, body)


@pytest.mark.parametrize("path", ["/blogs", "//blogs", "/%2Fblogs"])
def test_a_folder_gets_its_slash(port, path):
    assert request(port, f"{path}?q=a%20b").headers["Location"] == "/blogs/?q=a%20b"


@pytest.mark.parametrize(
    "path",
    [
        "/../secret.txt",
        "/blogs/../../secret.txt",
        "/%2e%2e/secret.txt",
        "/..%2fsecret.txt",
        "/..%5csecret.txt",
        "/{parent}/secret.txt",
        "/link.txt",
        "/linked/secret.txt",
        "/_benchpost/../server.py",
        "/a%00b",
        "/" + "long" * 200,
    ],
)
def test_nothing_outside_the_output_is_served(port, out, path):
    (out / "link.txt").symlink_to(out.parent / "secret.txt")
    (out / "linked").symlink_to(out.parent)
    response = request(port, path.format(parent=out.parent))
    assert response.status == 404
    assert b"No page here yet" in response.body


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:9", 200), ("docs.localhost", 200), ("localhost.example", 403), ("example", 403)],
)
def test_only_local_names_are_answered(port, host, status):
    assert request(port, "/blogs/", Host=host).status == status


def test_a_busy_port_is_passed_over(state):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        busy = taken.getsockname()[1]
        assert listen([busy], state) is None
        with listen([busy, 0], state) as server:
            assert server.server_address[1] != busy


def test_only_files_that_differ_from_what_was_served_have_changed(state, out):
    *_, (_, version) = map(state.read, ["blogs/index.html", "图 1.js", "new.html"])
    (out / "blogs/index.html").write_text("<head></head>Blog")
    (out / "图 1.js").write_text("other")
    (out / "new.html").write_text("new")
    state.show_outcome(Outcome(), (), is_last=True)
    status = state.status(version)
    assert set(status.changed) == {"图 1.js", "new.html"}
    assert state.status(status.version).changed == ()


def test_a_page_read_while_half_written_is_reloaded(state, out):
    state.read("图 1.js")
    (out / "图 1.js").write_text("")
    _, version = state.read("图 1.js")
    (out / "图 1.js").write_text("0123456789")
    state.show_outcome(Outcome(), (), is_last=True)
    assert state.status(version).changed == ("图 1.js",)


def test_an_early_page_gives_way_only_to_a_build_that_has_seen_its_edit(state):
    state.show_early({"图 1.js": b"early"})
    state.show_outcome(Outcome(), ["图 1.js"], is_last=False)
    state.show_outcome(Outcome(has_failed=True), (), is_last=False)
    assert state.read("图 1.js")[0] == b"early"
    state.show_outcome(Outcome(), (), is_last=True)
    assert state.read("图 1.js")[0] == b"0123456789"


def test_a_tab_from_an_earlier_preview_must_reload(state, out):
    assert state.status(PreviewState(out).status().version).changed is None


def test_a_style_that_a_build_is_rewriting_is_served_as_the_last_build_left_it(tmp_path):
    style = tmp_path / "_static/a.css"
    style.parent.mkdir()
    style.write_text("whole")
    state = PreviewState(tmp_path)
    state.show_outcome(Outcome(), (), is_last=True)
    _, version = state.read("_static/a.css")
    for final, changed in ((b"whole", ()), (b"edited", ("_static/a.css",))):
        state.show_early({})
        style.write_text("")
        assert state.read("_static/a.css")[0] == b"whole"
        style.write_bytes(final)
        state.show_outcome(Outcome(), (), is_last=False)
        assert state.status(version).changed == changed
        assert state.read("_static/a.css")[0] == final
