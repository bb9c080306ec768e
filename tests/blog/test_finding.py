"""Tags and years on listings, cards, author pages, and the sidebar of a site that is a blog."""

import pytest

from tests.blog.helpers import destination, local_urls, post, texts, titles
from tests.sites import Site, picture

AUTHORS = """
    kernel:
      name: The kernel team
      role: Maintainers <of> kernels
      picture: team.png
      bio: We write **fast** code; see [our first post](a.md).
      links: {Chat: "https://example.com/chat", Mail: "mailto:team@example.com"}
    docs:
      name: The docs team
      description: We write the manual.
      links: [https://www.example.com/docs]
"""
MANY = [f"t{number:02}" for number in range(14)]


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("finding")).configure(benchpost_posts_per_page=2)
    result = site.write(
        {
            "blogs/authors.yml": AUTHORS,
            "blogs/team.png": picture(),
            "blogs/authors/docs.md": "# Meet the docs team\n\nAn introduction.\n",
            "blogs/a.md": post("A", tags="[t13, t12]", authors="[kernel, docs]"),
            "blogs/b.md": post("B", date="2023-01-01", tags=MANY),
            "blogs/c.md": "---\ndate: 2022-01-01\ntitle: C\nlink: https://www.example.com/c\n---\n",
        }
    ).build()
    assert result.warnings == []
    return result


@pytest.mark.parametrize(
    "page", ["index", "page/2", "tags/t12", "archive/2023", "authors/kernel", "authors/docs"]
)
def test_each_listing_offers_the_most_used_tags_and_the_years_above_its_posts(build, page):
    body = build.body(f"blogs/{page}")
    links = [*MANY[:10], "t12", "t13", "More…", "2024", "2023", "2022"]
    assert texts(body, ".bp-filter:has(+ .bp-listing) a") == links
    assert texts(body, ".bp-filter [aria-current]") == [n for n in links if page.endswith(n)]
    for url in local_urls(build.page(f"blogs/{page}")):
        destination(build, f"blogs/{page}", url)


def test_more_leads_to_all_tags(build):
    more = build.body("blogs/tags/t12").find("a", string="More…")
    assert more["href"] == "../index.html#bp-browse"
    assert len(build.body("blogs/index").select("#bp-browse a")) == len(MANY)


def test_cards_show_their_tags_and_where_an_outside_link_leads(build):
    own = build.body("blogs/index").select_one(".bp-card")
    assert [a["href"] for a in own.select(".bp-tags a")] == ["tags/t13.html", "tags/t12.html"]
    assert not own.select("a.external")
    outside = build.body("blogs/page/2").select_one(".bp-card:has(a.external)")
    assert texts(outside, ".bp-card-details") == ["January 1, 2022 · example.com"]


def test_an_authors_page_has_their_profile(build):
    body = build.body("blogs/authors/kernel")
    assert texts(body, ".bp-profile p") == [
        "Maintainers <of> kernels",
        "We write fast code; see our first post.",
    ]
    assert body.select_one(".bp-profile a")["href"] == "../a.html"
    assert body.select_one(".bp-profile img")
    assert texts(body, ".bp-facts a[href*='example.com']") == ["Chat", "Mail"]


def test_a_written_author_page_introduces_the_posts(build):
    body = build.body("blogs/authors/docs")
    assert texts(body, "h1, .bp-profile p, section > p, .bp-card-title") == [
        "Meet the docs team¶",
        "We write the manual.",
        "An introduction.",
        "A",
    ]
    assert texts(body, ".bp-facts a[href*='example.com']") == ["example.com"]


def test_a_site_that_is_only_a_blog_lists_it_in_the_sidebar(build):
    captions = ["Tags", "Authors", "Years"]
    assert texts(build.page(), ".sidebar-tree .caption") == ["Recent posts", *captions]
    assert texts(build.page(), ".bp-blog-links a")[:3] == ["A", "B", "C"]
    assert not build.page("blogs/a").select(".bp-blog-links")


def test_mistakes_in_a_profile_are_reported_and_edits_reach_every_page(site):
    entry = "a:\n  picture: gone.png\n  bio: $x^$ [a](gone.md)\n  links:\n    Chat: https://[x\n"
    files = {"authors.yml": entry, "blogs/authors/a.md": "# A\n", "blogs/p.md": post(authors="a")}
    found = sorted(site.write(files).build().warnings)
    assert [warning.partition(": ")[0] for warning in found] == [
        f"authors.yml:{line}" for line in (2, 3, 3, 5)
    ]
    site.write({"authors.yml": "a: {role: New}", "blogs/q.md": post("Q", authors="a", tags="[x]")})
    rebuilt = site.build()
    assert titles(rebuilt, "blogs/authors/a") == ["Title", "Q"]
    assert rebuilt.files() == site.build(into="clean").files()
    site.write({"index.md": "# Home\n\n```{toctree}\nguide\n```\n", "guide.md": "# Guide\n"})
    assert not site.build().page().select(".bp-blog-links")
