"""The whole preview, as a writer runs it."""

import os
import socket
import sys

import pytest

from tests.serve.previews import Preview, eventually, post, refusal, request
from tests.sites import Site, picture

pytestmark = [
    pytest.mark.e2e,
    pytest.mark.skipif(sys.platform == "win32", reason="it sends signals"),
]

HOME = "# Home\n\n```{toctree}\n:glob:\n\ntutorials/*\n```\n\n```{news}\n```\n"
TABLE = "```{benchmark} Times\n:data: ../../results/times.csv\n```"
# Lets a test hold a build at its start, and tells of each process that runs one.
CONF = """
    import os, pathlib, time
    project = "Test"
    extensions = ["benchpost"]
    html_baseurl = "https://example.org/"
    print("conf.py may print")
    above = pathlib.Path(__file__).parent.parent
    (above / f"builder-{os.getpid()}").touch()
    while (above / "hold").exists():
        time.sleep(0.02)
"""


def builders(site):
    return {int(path.name.partition("-")[2]) for path in site.root.glob("builder-*")}


def is_running(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


@pytest.fixture(scope="module")
def preview(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("preview"))
    site.write(
        {
            "conf.py": CONF,
            "index.md": HOME,
            "news.yml": "- {date: 2024-02, text: Old news}\n",
            "tutorials/start.md": "# Start\n",
            "blogs/one.md": post("One"),
            "blogs/table.md": post("Table", TABLE, "2024-01-02"),
            "blogs/draft.md": post("Unfinished", more="draft: true\n"),
            "blogs/later.md": post("Later", date="2999-01-01"),
            "../results/times.csv": "Tool,Time (s)\nOurs,1234\n",
        }
    )
    with Preview(site) as preview:
        assert preview.settled()["notices"] == []
        yield preview


def test_drafts_and_future_posts_are_marked_and_kept_apart(preview):
    assert "Draft" in preview.text("blogs/draft.html")
    assert "Scheduled" in preview.text("blogs/later.html")
    assert [path.name for path in (preview.site.src / "_build").iterdir()] == ["preview"]


def test_edited_pages_are_served_before_the_build_and_stay_while_it_catches_up(preview):
    site, hold = preview.site, preview.site.root / "hold"
    earlier = builders(site)
    hold.touch()
    try:
        site.write({"blogs/one.md": post("One", "Aardvark.")})
        eventually(lambda: "Aardvark" in preview.text("blogs/one.html"))
        eventually(lambda: builders(site) - earlier)
        site.write({"blogs/one.md": post("One", "Zebra.")})
        eventually(lambda: "Zebra" in preview.text("blogs/one.html"))
        assert "Zebra" not in preview.text("blogs/atom.xml")
    finally:
        hold.unlink()
    preview.settled()
    assert "Zebra" in preview.text("blogs/atom.xml")
    assert '"zebra"' in preview.text("searchindex.js")
    assert "aardvark" not in preview.text("searchindex.js")


def test_a_data_file_outside_the_source_folder_is_followed(preview):
    preview.save({"../results/times.csv": "Tool,Time (s)\nOurs,987\n"})
    assert ">987" in preview.text("blogs/table.html")


def test_a_file_renamed_into_place_counts_whatever_its_date(preview):
    version, saved = preview.status()["version"], preview.site.src / "blogs/.one.md.part"
    saved.write_text(post("One", "Renamed."))
    os.utime(saved, (1e9, 1e9))
    saved.replace(saved.with_name("one.md"))
    preview.settled(after=version)
    assert "Renamed." in (preview.out / "blogs/one.html").read_text()


def test_it_settles_on_a_clean_build(preview):
    preview.save(
        {
            "news.yml": "- {date: 2024-03, text: Fresh news}\n",
            "tutorials/start.md": "# Begin\n",
            "tutorials/second.md": "# Second\n",
            "blogs/new/README.md": post("New", "![A box](box.png)", "2024-05-05"),
            "blogs/new/box.png": picture(),
            "blogs/later.md": None,
        }
    )
    eventually(lambda: request(preview.port, "/blogs/later.html").status == 404)
    assert preview.settled()["notices"] == []
    assert "Fresh news" in preview.text("")
    settings = {"benchpost_preview": True, "benchpost_picture_variants": False}
    clean = preview.site.build(into="clean", **settings).files()
    on_disk = (path for path in preview.out.rglob("*") if path.is_file())
    assert {path.relative_to(preview.out).as_posix() for path in on_disk} == set(clean)
    for name, content in clean.items():
        served = request(preview.port, f"/{name}").body
        start, _, rest = served.partition(b'<script src="/_benchpost/')
        assert start + rest.partition(b"</script>")[2] == content, name


def test_a_second_preview_of_the_site_is_refused(preview):
    assert "already has a preview running" in refusal(preview.site, "--port", "0")


def test_a_busy_port_is_named(site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert refusal(site, "--port", str(port)).startswith(f"Error: Port {port} is in use")


def test_it_recovers_from_bad_code_and_follows_an_extension(site):
    extension = "def setup(app):\n    app.connect('source-read', lambda a, n, s: s.insert(0, {}))\n"
    site.write({"conf.py": "project = 'Test'\nextensions = [\n", "own.py": extension.format("'A'")})
    with Preview(site) as preview:
        status = preview.settled()
        [notice] = status["notices"]
        assert status["has_failed"]
        assert (notice["file"], notice["line"]) == ("conf.py", 2)
        site.write({"conf.py": "open('../hanging', 'w')\nimport time\ntime.sleep(9999)\n"})
        eventually((site.root / "hanging").exists)
        conf = "import sys, os\nsys.path.append(os.getcwd())\nextensions = ['benchpost', 'own']\n"
        assert not preview.save({"conf.py": conf})["has_failed"]
        preview.save({"own.py": extension.format("'# From the extension'")})
        assert "From the extension" in preview.text("")
        assert "Traceback" not in preview.log.read_text()


def test_ctrl_c_during_a_build_leaves_nothing_running(site):
    site.write({"conf.py": CONF, "../hold": ""})
    with Preview(site) as preview:
        [builder] = eventually(lambda: builders(site))
        assert request(preview.port, "/").status == 503
        assert preview.interrupt() == 0
    assert not is_running(builder)
    assert "Traceback" not in preview.log.read_text()
