import json
from urllib.parse import urldefrag

import feedparser
import pytest
from bs4 import BeautifulSoup

from benchpost.blog.feeds import publish
from tests.blog.feeds.samples import SITE, TITLE, built_file
from tests.news.samples import news_page, post


def read(build, path="blogs/atom.xml"):
    feed = feedparser.parse((build.out / path).read_bytes())
    assert (feed.bozo, feed.version) == (False, "atom10")
    return feed


def titles(build, path="blogs/atom.xml"):
    return [entry.title for entry in read(build, path).entries]


def test_the_feed_lists_each_published_post_once(built):
    assert built.warnings == []
    feed = read(built)
    first, month, away = feed.entries
    assert (feed.feed.title, feed.feed.updated) == ("A & <B>", "2024-06-01T00:00:00+00:00")
    assert (first.title, first.published) == (TITLE, "2024-03-04T23:30:00-05:00")
    assert first.authors == [{"name": "Ann"}, {"name": "Bob", "href": "https://example.com/bob"}]
    assert [tag.term for tag in first.tags] == ["a", "中文"]
    assert month.published == "2023-10-01T00:00:00+00:00"
    assert (away.link, away.summary) == ("https://example.com/away", "Gone")


def test_content_is_whole_and_bare_and_every_url_names_a_built_file(built):
    feed = read(built)
    entry = feed.entries[0]
    content = BeautifulSoup(entry.content[0].value, "html.parser")
    assert " ".join(content.text.split()) == (
        "Read the guide and the end of this very long post. and the data The end Last words."
    )
    assert [image["alt"] for image in content("img")] == ["A plot", "Light"]
    urls = [node.get("href") or node["src"] for node in content(["a", "img"])]
    assert len(urls) == 5
    for url in [*urls, entry.link, *(link.href for link in feed.feed.links)]:
        path = built_file(built, url)
        if fragment := urldefrag(url).fragment:
            assert BeautifulSoup(path.read_bytes(), "html.parser").find(id=fragment)


def test_the_json_feed_says_the_same(built):
    feed = json.loads(built.text("blogs/feed.json"))
    assert feed["version"] == "https://jsonfeed.org/version/1.1"
    assert [(item["id"], item["url"], item["title"]) for item in feed["items"]] == [
        (entry.id, entry.link, entry.title) for entry in read(built).entries
    ]
    assert all(item["content_html"] for item in feed["items"])
    assert "Last words." in feed["items"][0]["content_html"]
    assert [author["name"] for author in feed["items"][0]["authors"]] == ["Ann", "Bob"]
    for url in (feed["feed_url"], feed["home_page_url"], feed["items"][0]["image"]):
        built_file(built, url)


def test_each_tag_has_a_feed_that_its_page_offers_first(built):
    assert sorted(path.stem for path in built.out.glob("blogs/tags/*.xml")) == ["a", "中文"]
    assert titles(built, "blogs/tags/a.xml") == [TITLE, "Month"]

    def offered(page):
        links = built.page(page).select("head link[rel=alternate][type]")
        return [built_file(built, link["href"]).name for link in links]

    assert offered("blogs/tags/中文") == ["中文.xml", "atom.xml", "feed.json"]
    assert offered("index") == offered("blogs/month") == ["atom.xml", "feed.json"]


def test_the_news_feed_is_the_merged_list_by_date(built):
    entries = read(built, "news.xml").entries
    expected = ["A talk, with notes", TITLE, "Month", "Away", "Twice", "Twice"]
    assert [entry.title for entry in entries] == expected
    assert len({entry.id for entry in entries}) == 6
    content = BeautifulSoup(entries[0].content[0].value, "html.parser")
    assert (content.em.text, content.li.text) == ("talk", "Inner")
    built_file(built, content.a["href"])


def test_without_an_address_the_build_says_so_once_and_does_not_warn(site):
    site.write({"blogs/a.md": post("A", "2024-01-01"), "news.yml": "", "index.md": news_page()})
    build = site.build()
    assert build.warnings == []
    assert build.log.count("need the site's address") == 1
    assert not [*build.out.rglob("*.xml"), *build.out.rglob("feed.json")]
    assert not build.page().select("link[rel=alternate], link[rel=canonical]")


def test_read_the_docs_gives_the_address_even_to_a_cached_build(site, monkeypatch):
    site.write({"blogs/a.md": post("A", "2024-01-01", "Words of the post")}).build()
    monkeypatch.setenv("READTHEDOCS_CANONICAL_URL", SITE)
    (entry,) = read(site.build()).entries
    assert entry.link == f"{SITE}blogs/a.html"
    assert "<p>Words of the post</p>" in entry.content[0].value


def test_an_undated_post_is_left_out(site):
    site.configure(html_baseurl=SITE).write({"blogs/a.md": "# A\n"})
    assert titles(site.build()) == []


@pytest.mark.parametrize("jobs", [1, 2])
def test_rebuilt_feeds_equal_clean_ones_and_unchanged_posts_are_not_redone(site, jobs, monkeypatch):
    posts = {
        f"blogs/p{n}.md": post(f"P{n}", f"2024-01-0{n}", f"Body {n}, [](../index.md)", tags=f"t{n}")
        for n in range(1, 8)
    }
    site.configure(html_baseurl=SITE, benchpost_feed_length=3).write(posts)
    ids = [entry.id for entry in read(site.build(jobs=jobs)).entries]

    converted, convert = [], publish.feed_html
    monkeypatch.setattr(publish, "feed_html", lambda *a: converted.append(a) or convert(*a))
    assert "writing output... [" not in site.build(jobs=jobs).log
    assert converted == []

    edits = {
        "blogs/p7.md": None,
        "blogs/p6.md": post("Retitled", "2024-02-01", "New body", tags="t1"),
        "index.md": "# New home\n",
    }
    rebuilt = site.write(edits).build(jobs=jobs)
    assert len(converted) == len(set(converted)) == 6  # Once each, however many feeds hold it.
    entries = read(rebuilt).entries
    assert [entry.title for entry in entries] == ["Retitled", "P5", "P4"]
    assert [entry.id for entry in entries[:2]] == ids[1:]
    assert "New home" in entries[2].content[0].value
    clean = site.build(into="clean").files()
    assert rebuilt.files().keys() == clean.keys()
    assert [name for name, data in rebuilt.files().items() if clean[name] != data] == []

    (rebuilt.out / "blogs/atom.xml").unlink()
    for kept in rebuilt.app.doctreedir.glob("benchpost/feeds-*/*"):
        kept.unlink()
    assert site.build(jobs=jobs).files()["blogs/atom.xml"] == clean["blogs/atom.xml"]


def test_each_language_has_a_feed_that_its_pages_offer(built):
    def offered(page):
        links = built.page(page).select("link[type='application/atom+xml']")
        return [link["href"].removeprefix(f"{SITE}blogs/") for link in links]

    japanese = read(built, "blogs/atom.ja.xml")
    (entry,) = japanese.entries
    assert (japanese.feed.language, japanese.feed.title) == ("ja", "A & <B> (日本語)")
    assert (entry.title, built_file(built, entry.link)) == (
        "月",
        built.app.builder.get_output_path("blogs/month.ja"),
    )
    assert "Some words" in entry.content[0].value
    assert entry.id not in [one.id for one in read(built).entries]
    assert titles(built, "blogs/atom.en.xml") == titles(built)
    assert offered("blogs/month.ja") == ["atom.ja.xml", "atom.xml"]
    assert offered("blogs/month") == ["atom.xml"]
    assert offered("blogs/index") == ["atom.xml", "atom.en.xml", "atom.ja.xml"]


def test_feeds_by_language_come_and_go_with_a_translation(site):
    site.configure(html_baseurl=SITE).write({"blogs/a.md": post("A", "2024-01-01")}).build()
    for number, translation in enumerate((post("Ein", "2024-01-01"), None)):
        files = site.write({"blogs/a.de.md": translation}).build().files()
        assert ("blogs/atom.de.xml" in files) == ("blogs/atom.en.xml" in files) == bool(translation)
        assert files == site.build(into=f"clean{number}").files()
