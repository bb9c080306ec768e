import json
from xml.etree import ElementTree

from tests.blog.feeds.samples import SITE, TITLE, built_file
from tests.news.samples import post

POST = "blogs/deep/nested post"


def properties(page, name):
    return [tag["content"] for tag in page.select(f'meta[property="{name}"], meta[name="{name}"]')]


def linked_data(page):
    (script,) = page.select('script[type="application/ld+json"]')
    return json.loads(script.string)


def test_a_post_has_canonical_and_open_graph_tags(built):
    page = built.page(POST)
    (canonical,) = page.select("link[rel=canonical]")
    assert built_file(built, canonical["href"]) == built.app.builder.get_output_path(POST)
    assert properties(page, "og:url") == [canonical["href"]]
    assert properties(page, "og:type") == ["article"]
    assert properties(page, "og:title") == [TITLE]
    assert properties(page, "description") == ["Read the guide and the end of this very long post."]
    assert properties(page, "article:tag") == ["a", "中文"]
    assert built_file(built, *properties(page, "og:image")).name == "x.png"


def test_a_post_has_linked_data(built):
    data = linked_data(built.page(POST))
    assert (data["@type"], data["headline"]) == ("BlogPosting", TITLE)
    assert data["datePublished"] == "2024-03-04T23:30:00-05:00"
    assert data["dateModified"] == "2024-06-01"
    assert [author["name"] for author in data["author"]] == ["Ann", "Bob"]
    assert data["author"][1]["affiliation"] == [{"@type": "Organization", "name": "The lab"}]
    translation = linked_data(built.page("blogs/month.ja"))
    assert (translation["inLanguage"], translation["datePublished"]) == ("ja", "2023-10")


def test_other_pages_are_described_too(built):
    assert properties(built.page("guide"), "og:description") == ["How to do it"]
    assert linked_data(built.page())["@type"] == "WebSite"
    assert properties(built.page("blogs/index"), "og:title") == ["Our blog"]
    assert properties(built.page("search"), "og:title") == []


def test_the_sitemap_lists_exactly_the_canonical_pages(built):
    urls = ElementTree.parse(built.out / "sitemap.xml").getroot()
    changed = {
        built_file(built, url.findtext("{*}loc")): url.findtext("{*}lastmod") for url in urls
    }
    path_of = built.app.builder.get_output_path
    unlisted = set(map(path_of, ["search", "genindex", "blogs/README"])) | {built.out / "404.html"}
    assert changed.keys() == set(built.out.rglob("*.html")) - unlisted
    assert {path: day for path, day in changed.items() if day} == {path_of(POST): "2024-06-01"}


def test_what_the_user_wrote_wins_and_facts_from_other_files_stay_current(site):
    own = "{html_meta: {description: Mine, 'property=og:title': Other}}"
    site.configure(html_baseurl=SITE, html_extra_path=["extra"])
    site.write(
        {
            "extra/sitemap.xml": "<mine/>",
            "authors.yml": "ann: Ann",
            "blogs/a.md": post("A", "2024-01-01", myst=own, author="ann"),
        }
    ).build()
    build = site.write({"authors.yml": "ann: Ann Author"}).build()
    page = build.page("blogs/a")
    assert (properties(page, "description"), properties(page, "og:title")) == (["Mine"], ["Other"])
    assert linked_data(page)["author"][0]["name"] == "Ann Author"
    assert build.text("sitemap.xml") == "<mine/>"
