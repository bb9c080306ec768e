"""Whatever happened to the last build or around it, the next one equals a clean build."""

import os
import subprocess
import sys
import time

import pytest
from filelock import FileLock

from benchpost.core import cache
from tests.sites import picture

POST = "---\ndate: {date}\ntags: [{tag}]\n---\n# {title}\n\n![A](a.png) words\n"
FILES = {
    "index.md": "# Home\n\n```{news}\n```\n\n```{toctree}\nguide\n```\n",
    "guide.md": "# Guide\n",
    "blogs/one.md": POST.format(date="2024-01-01", tag="x", title="One"),
    "blogs/later.md": POST.format(date="2030-01-01", tag="y", title="Later"),
    "blogs/a.png": picture(),
    "_static/own.css": "a {}",
    "_templates/page.html": '{% extends "!page.html" %}{% block footer %}Mine{% endblock %}',
}
SETTINGS = {
    "html_baseurl": "https://example.org/",
    "html_static_path": ["_static"],
    "html_css_files": ["own.css"],
    "templates_path": ["_templates"],
}
KILL = """
import os
def setup(app):
    if event := os.environ.get("KILL_AT"):
        app.connect(event, lambda *args: os._exit(9), priority=600)
"""


@pytest.fixture
def site(site, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1750000000")
    return site.configure(**SETTINGS).write(FILES)


def assert_equals_a_clean_build(site, into="build"):
    found, expected = site.build(into=into).files(), site.build(into=f"{time.time_ns()}").files()
    assert found.keys() == expected.keys()
    assert [name for name in found if found[name] != expected[name]] == []


def command(site, **environment):
    return subprocess.Popen(
        [sys.executable, "-m", "benchpost", "build", site.src],
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        text=True,
    )


def test_changes_outside_the_pages(site, monkeypatch):
    out = site.build().out
    for change in (
        lambda: site.write({"guide.md": "# Retitled in the sidebar\n"}),
        lambda: site.write({"_static/own.css": "b {}", "blogs/a.png": picture(colour="red")}),
        lambda: site.write({"_templates/page.html": None}),
        lambda: site.configure(**SETTINGS, html_title="Other"),
        lambda: monkeypatch.setenv("SOURCE_DATE_EPOCH", "1950000000"),
        lambda: [(out / n).unlink() for n in ("_images/a.png", "guide.html.md")],
        lambda: [(out / n).unlink() for n in ("index.html", "blogs/atom.xml", "searchindex.js")],
    ):
        change()
        assert_equals_a_clean_build(site)
    assert (out / "blogs/later.html").is_file()


def test_other_packages_start_afresh(site, monkeypatch):
    site.build()
    assert not site.build().app.fresh_env_used
    (site.root / "packages/pygments-99.dist-info").mkdir(parents=True)
    monkeypatch.syspath_prepend(site.root / "packages")
    monkeypatch.setattr(cache, "toolchain", cache.toolchain.__wrapped__)
    assert site.build().app.fresh_env_used


@pytest.mark.e2e
@pytest.mark.parametrize("event", ["env-updated", "html-collect-pages", "build-finished"])
def test_a_killed_build_is_repaired_even_if_its_edit_is_undone(site, event):
    (site.src / "conf.py").write_text((site.src / "conf.py").read_text() + KILL)
    site.build(into="src/_build")
    post = site.src / "blogs/one.md"
    before = post.stat()
    edited = POST.format(date="2023-01-01", tag="z", title="Edited")
    site.write({"blogs/one.md": edited, "blogs/two.md": edited})
    with command(site, KILL_AT=event) as killed:
        killed.communicate()
    assert killed.returncode == 9
    site.write({"blogs/one.md": FILES["blogs/one.md"], "blogs/two.md": None})
    os.utime(post, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert_equals_a_clean_build(site, into="src/_build")


@pytest.mark.e2e
def test_a_second_build_waits_for_the_first(site):
    with FileLock(site.src / "_build/doctrees/benchpost/lock"):
        second = command(site)
        assert any("Waiting for another build" in line for line in second.stdout)
        assert not (site.src / "_build/html/index.html").exists()
    with second:
        second.communicate()
    assert second.returncode == 0
    assert_equals_a_clean_build(site, into="src/_build")


@pytest.mark.e2e
def test_a_change_to_the_sites_own_code_starts_afresh(site):
    conf = """
        import sys, pathlib
        sys.path.append(str(pathlib.Path(__file__).parent))
        extensions = ["benchpost", "own"]
    """
    extension = "def setup(app):\n    app.connect('source-read', lambda a, n, s: s.insert(0, {!r}))"
    for word in ("First", "Other words"):
        site.write({"conf.py": conf, "own.py": extension.format(f"# {word}")})
        with command(site) as build:
            build.communicate()
        assert f"<h1>{word}" in (site.src / "_build/html/index.html").read_text("utf-8")
