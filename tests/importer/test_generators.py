"""Sites of Hugo, MkDocs, Docusaurus and ABlog are imported and built."""

import re

import feedparser
import pytest

from benchpost.checks import old_urls
from benchpost.importer import plan
from tests.importer import generators
from tests.importer.sources import build_import

FEEDS = {
    "HUGO": ("index.xml", "2024/03/hello-wide-world/"),
    "MKDOCS": ("feed_rss_created.xml", "blog/2024/03/01/hello--wide-world/"),
    "DOCUSAURUS": ("blog/rss.xml", "blog/2024/03/01/first"),
    "ABLOG": ("blog/atom.xml", "posts/2024/first.html"),
}
TAGS = {
    "HUGO": ("tags/deep-learning/index.html", "deep-learning"),
    "MKDOCS": ("blog/category/deep-learning/index.html", "deep-learning"),
    "DOCUSAURUS": ("blog/tags/deep-learning.html", "deeplearning"),
    "ABLOG": ("blog/tag/deep-learning.html", "deep-learning"),
}
POSTS = {
    "HUGO": "blogs/First Post/index",
    "MKDOCS": "blogs/first",
    "DOCUSAURUS": "blogs/2024-03-01-first/index",
    "ABLOG": "blogs/2024/first",
}
REPORTED = {
    "HUGO": [
        'index.md:32: shortcode: "card"',
        "hugo.toml:8: setting: not carried over: services.d",
    ],
    "MKDOCS": ["first.md:8: plugin: the theme's icons", "mkdocs.yml:5: setting: not carried over"],
    "DOCUSAURUS": ["index.mdx:33: component: <Card>", "presets.gtag", "index.js:1: left_out"],
    "ABLOG": ["conf.py:7: setting: not carried over: disqus", 'conf.py:9: setting: "html_title"'],
}


@pytest.fixture(scope="module", params=list(FEEDS))
def moved(request, tmp_path_factory):
    files = getattr(generators, request.param)
    return request.param, *build_import(tmp_path_factory.mktemp("moved"), files)


def test_it_builds_without_warnings(moved):
    assert moved[2].warnings == []


def test_every_old_address_is_served(moved, tmp_path):
    name, _, build = moved
    urls = [*getattr(generators, f"{name}_URLS"), "/never/"]
    (tmp_path / "urls").write_text("".join(f"https://old.example/proj{url}\n" for url in urls))
    (finding,) = old_urls.unserved(build.app, old_urls.read(tmp_path / "urls"))
    assert (finding.line, finding.message[-7:]) == (len(urls), "/never/")


def test_the_old_feed_keeps_its_ids(moved):
    name, _, build = moved
    path, post = FEEDS[name]
    assert feedparser.parse(build.text(path)).entries[0].id == f"https://old.example/proj/{post}"


def test_an_old_tag_leads_to_its_own_list(moved):
    name, _, build = moved
    path, tag = TAGS[name]
    assert f"https://old.example/proj/blogs/tags/{tag}.html" in build.text(path)


def test_the_post_shows_its_content_and_no_syntax(moved):
    name, _, build = moved
    body = build.body(POSTS[name])
    assert "Team" in body.text
    assert body.select("img[alt=Plot], img[alt=Logo]")
    assert "logo" in build.page().select_one(".sidebar-logo")["src"]
    if name != "ABLOG":
        assert [label.text.strip() for label in body.select(".sd-tab-label")] == ["Linux", "Mac"]
        assert body.select_one(".sd-tab-content .warning").text.split()[:2] == ["Careful", "Boxed."]
        assert "run(" in body.select_one("pre").text
    for code in body.select("pre, code"):
        code.decompose()
    assert not re.search(r"[{}<\\]|:::|!!!|===|import |post::", body.text)


def test_the_report_names_what_is_left(moved):
    name, planned, _ = moved
    assert [part for part in REPORTED[name] if part not in planned.texts[plan.REPORT]] == []
    assert len(planned.notes) <= 6
