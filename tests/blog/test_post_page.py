import pytest

from benchpost.blog.citation import Citation
from benchpost.blog.neighbours import find_neighbours
from benchpost.site.posts import Author, Catalogue, Post, newest_first
from benchpost.util.dates import parse_date
from tests.blog.helpers import post, texts
from tests.sites import Site

BASE = "https://example.org/en/stable/"
AUTHORS = """
ann: {name: Ann Author, affiliation: North Lab, orcid: 0000-0002-1825-0097}
bob: {name: Bob Builder, affiliation: [South Lab, North Lab], url: 'https://example.org/bob'}
"""
OFFER_PDF = """
def setup(app):
    app.connect("benchpost-byline-links", lambda app, post: [("Print", f"{post.docname}.pdf")])
"""


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("post")).configure(html_baseurl=BASE)
    fields = {"updated": "2024-03", "authors": "[ann*, bob*, Cy]", "tags": "gpu, io"}
    built = site.write(
        {
            "conf.py": (site.src / "conf.py").read_text() + OFFER_PDF,
            "blogs/authors.yml": AUTHORS,
            "blogs/a.md": post("Older", date="2023-01-01", tags="io"),
            "blogs/a.zh.md": "# 旧文\n",
            "blogs/b.md": post("Fast I/O", "word " * 700, date="2024-02-03", **fields),
            "blogs/b.zh.md": post("快", "字" * 2000, date="2025-01-01"),
            "blogs/c.md": post("Newer", date="2024-05-01", authors="ann"),
        }
    ).build()
    assert built.warnings == []
    return built


def test_the_byline_follows_the_title(build):
    byline = build.body("blogs/b").h1.find_next_sibling()
    assert texts(byline, ".bp-authors li") == ["Ann Author1,*iD,", "Bob Builder1,2,*,", "Cy"]
    assert texts(byline, ".bp-affiliations li") == [
        *("1North Lab", "2South Lab", "*Equal contribution")
    ]
    assert texts(byline, ".bp-facts:not(.bp-languages) li") == [
        *("February 3, 2024", "Updated March 2024", "3 min read", "Print")
    ]
    assert byline.find("a", string="Print")["href"] == "b.pdf"
    assert [link["href"] for link in byline.select("[rel=tag]")] == [
        "tags/gpu.html",
        "tags/io.html",
    ]


def test_a_shared_affiliation_needs_no_number(build):
    assert texts(build.body("blogs/c"), ".bp-affiliations li") == ["North Lab"]


def test_an_authors_page_tells_of_the_author(build):
    body = build.body("blogs/authors/bob")
    assert texts(body, "h1") == ["Posts by Bob Builder"]
    assert body.find("a", string="Website")["href"] == "https://example.org/bob"


def test_a_translation_shares_date_authors_and_tags(build):
    body = build.body("blogs/b.zh")
    assert texts(body, ".bp-facts li")[:2] == ["2024年2月3日", "阅读约 5 分钟"]
    assert texts(body, "[rel=author], [rel=tag]") == texts(
        build.body("blogs/b"), "[rel=author], [rel=tag]"
    )


@pytest.mark.parametrize(("name", "lang", "other"), [("b", "en", "b.zh"), ("b.zh", "zh", "b")])
def test_versions_point_to_each_other(build, name, lang, other):
    page = build.page(f"blogs/{name}")
    assert page.html["lang"] == lang
    assert {link["hreflang"]: link["href"] for link in page.select("link[hreflang]")} == {
        "en": f"{BASE}blogs/b.html",
        "zh": f"{BASE}blogs/b.zh.html",
        "x-default": f"{BASE}blogs/b.html",
    }
    assert texts(page, ".bp-languages li") == ["English", "中文"]
    assert [link["href"] for link in page.select(".bp-languages a")] == [f"{other}.html"]


def test_previous_next_and_related_keep_to_the_language(build):
    def links(page):
        return [link["href"] for link in build.body(page).select(".bp-post-end a")]

    assert links("blogs/b") == ["a.html", "a.html", "c.html"]
    assert links("blogs/b.zh") == ["a.zh.html", "a.zh.html", "c.html"]
    assert texts(build.body("blogs/c"), ".bp-post-end a") == ["Previous post Fast I/O"]


def test_related_posts_share_the_most_tags():
    tags = ["a b", "a", "c", "a", "b", "a b", "a"]
    posts = [
        Post(str(n), "", parse_date(f"202{n}-01"), tags=tuple(own.split()))
        for n, own in enumerate(tags)
    ]
    found = find_neighbours(Catalogue(newest_first(posts)))
    assert [one.docname for one in found["0"].related] == ["5", "1", "3"]
    assert found["2"].related == ()


def test_the_citation(build):
    assert build.body("blogs/b").select_one(".bp-cite pre").get_text().splitlines() == [
        "@misc{author2024fasti,",
        "  author = {Ann Author and Bob Builder and Cy},",
        "  title = {{Fast I/O}},",
        "  year = {2024},",
        "  month = feb,",
        "  howpublished = {Test blog},",
        f"  url = {{{BASE}blogs/b.html}},",
        "}",
    ]


def test_google_scholar_tags(build):
    tags = build.page("blogs/b").head.select("meta[name^=citation_]")
    assert [(tag["name"][9:], tag["content"]) for tag in tags] == [
        ("title", "Fast I/O"),
        ("author", "Ann Author"),
        ("author_institution", "North Lab"),
        ("author_orcid", "https://orcid.org/0000-0002-1825-0097"),
        ("author", "Bob Builder"),
        ("author_institution", "South Lab"),
        ("author_institution", "North Lab"),
        ("author", "Cy"),
        ("publication_date", "2024/02/03"),
        ("language", "en"),
        ("keywords", "gpu; io"),
        ("fulltext_html_url", f"{BASE}blogs/b.html"),
        ("pdf_url", f"{BASE}blogs/b.pdf"),
    ]


def test_text_stays_text_in_bibtex():
    authors = (Author("R and D"), Author("Émile d_b"))
    entry = Citation(Post("p", r"100% {of \x & $y#", authors=authors), "", "", "h://a/{b}").bibtex()
    assert entry.splitlines()[1:3] == [
        r"  author = {{R and D} and Émile d\_b},",
        r"  title = {{100\% \textbraceleft{}of \textbackslash{}x \& \$y\#}},",
    ]
    assert entry.count("{") == entry.count("}")
    assert "year" not in entry


def test_a_post_without_authors_is_cited_by_the_sites_owner():
    citation = Citation(Post("p", "题", parse_date("2024-05")), "Site", "The maintainers")
    assert citation.bibtex().startswith("@misc{site2024,\n  author = {{The maintainers}},")
    assert dict(citation.scholar_tags())["citation_publication_date"] == "2024"


def test_what_surrounds_a_post_is_not_searched(build):
    index = build.text("searchindex.js")
    assert '"word"' in index
    assert '"cite"' not in index
    assert '"contribut"' not in index
