import pytest

from tests.blog.helpers import destination, local_urls, post, texts, titles
from tests.sites import Site, picture

ODD = 'A <b>&amp; "x" {y}'
BLOG = {
    "index.md": "# Home\n\n[Blog](blogs/) [Tag](blogs/tags/gpu.html)\n\n```{toctree}\nguide\n```\n",
    "guide.md": "# Guide\n\n## Set up\n",
    "x.png": picture(),
    "blogs/README.md": "# Our blog\n\nStart with [one](one.md).\n\n![Logo](../x.png)\n",
    "blogs/one.md": post("One", date="2023-01-01", tags="GPU, b", author="Ann, Bob", excerpt='""'),
    "blogs/deep/two/README.md": post(
        "Two",
        "See [the guide](../../../guide.md#set-up), [data](d.csv) and [below](#end).\n\n## End",
        date="2024-02-01",
        tags="[gpu]",
        image="/x.png",
    ),
    "blogs/deep/two/d.csv": "a,b\n",
    "blogs/deep/two/chinese/README.md": "# 二\n\n正文。\n",
    "blogs/three.md": post("Three", date="2024-03-01", tags=f"['{ODD}']", authors=f"['{ODD}']"),
    "blogs/pin.md": post("Pin", date="2020-01-01", pinned="true"),
    "blogs/away.md": "---\ntitle: Away\ndate: 2024-04-01\nlink: https://example.com/a\n"
    "summary: A *talk* on [one](one.md).\nimage: away.png\n---\n\n<!-- nothing -->\n",
    "blogs/away.png": picture(colour="red"),
}


@pytest.fixture(scope="module", params=["html", "dirhtml"])
def blog(request, tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("blog")).configure(benchpost_posts_per_page=2)
    build = site.write(BLOG).build(request.param)
    assert build.warnings == []
    return build


def test_the_index_is_paginated_with_pinned_posts_first_and_translations_once(blog):
    pages = ["blogs/index", "blogs/page/2", "blogs/page/3"]
    assert [titles(blog, page) for page in pages] == [["Pin", "Away"], ["Three", "Two"], ["One"]]
    links = [blog.body(pages[1]).select_one(f".bp-pager [rel={rel}]") for rel in ("prev", "next")]
    assert [blog.out / destination(blog, pages[1], link["href"]) for link in links] == [
        blog.app.builder.get_output_path(page) for page in (pages[0], pages[2])
    ]


def test_pages_by_tag_author_and_year(blog):
    assert titles(blog, "blogs/tags/gpu") == ["Two", "One"]
    assert texts(blog.body("blogs/tags/gpu"), "h1") == ["Posts tagged “GPU”"]
    assert titles(blog, "blogs/tags/b") == ["One"]
    assert titles(blog, "blogs/authors/ann") == titles(blog, "blogs/authors/bob") == ["One"]
    assert titles(blog, "blogs/archive/2024") == ["Away", "Three", "Two"]


def test_the_readme_introduces_the_index_and_is_no_post(blog):
    for page in ("blogs/index", "blogs/README"):
        body = blog.body(page)
        assert texts(body, "h1") == ["Our blog¶"]
        assert "Start with one." in body.get_text()
        assert titles(blog, page) == ["Pin", "Away"]
        assert not body.select(".bp-byline")


def test_every_link_and_picture_of_every_page_works(blog):
    listed = ["index", "page/2", "page/3", "tags/gpu", "authors/ann", "archive/2024"]
    for page in [*blog.app.env.all_docs, *(f"blogs/{name}" for name in listed)]:
        urls = local_urls(blog.page(page))
        assert len({destination(blog, page, url) for url in urls}) > 5


def test_links_in_a_summary_lead_to_the_same_places_from_any_depth(blog):
    def places(page, selector):
        links = (link["href"] for link in blog.body(page).select(selector))
        return [(destination(blog, page, url), url.partition("#")[2]) for url in links]

    expected = places("blogs/deep/two/README", "section > p a")
    assert [fragment for _, fragment in expected] == ["set-up", "", "end"]
    for page in ("blogs/page/2", "blogs/tags/gpu"):
        assert places(page, ".bp-card-summary a") == expected


def test_a_link_only_post_has_a_card_but_no_page(blog):
    card = blog.body("blogs/index").select(".bp-card")[1]
    assert card.select_one(".bp-card-title a")["href"] == "https://example.com/a"
    assert texts(card, ".bp-card-summary em") == ["talk"]
    assert destination(blog, "blogs/index", card.img["src"]) == "_images/away.png"
    assert [name for name in blog.files() if "away" in name] == ["_images/away.png"]


def test_the_header_has_one_entry_for_the_blog(blog):
    for page in ("index", "blogs/one", "blogs/tags/gpu"):
        assert texts(blog.page(page), ".bp-sections a") == ["Guide", "Blog"]
        assert texts(blog.page(page), "header .current") == ["Blog"] * (page != "index")


def test_names_stay_text(blog):
    for page in ("blogs/tags/a-b-amp-x-y", "blogs/authors/a-b-amp-x-y", "blogs/three"):
        assert ODD in blog.body(page).get_text()
        assert not blog.page(page).select("b")


def test_the_users_own_pages_win(site):
    own = {name: f"# Mine: {name}\n" for name in ("blogs/index.md", "blogs/tags/a.md")}
    site.write({"blogs/p.md": post("P", tags="a, b")}).build()
    build = site.write(own).build()
    assert build.warnings == []
    for name in own:
        assert texts(build.body(name[:-3]), "h1") == [f"Mine: {name}¶"]
    assert titles(build, "blogs/page/1") == titles(build, "blogs/tags/b") == ["P"]
    assert titles(site.write(dict.fromkeys(own)).build(), "blogs/tags/a") == ["P"]


def test_a_site_without_posts_has_no_blog(site):
    build = site.write({"blogs/a.md": post(draft="true")}).build()
    assert not (build.out / "blogs").exists()
    assert "Blog" not in build.page().get_text()


def test_other_blog_folders(site):
    site.configure(benchpost_blog_dirs=["./news/", "old/posts"])
    build = site.write({"news/a.md": post("A"), "old/posts/b.md": post("B")}).build()
    assert (build.warnings, titles(build, "news/index")) == ([], ["A", "B"])


@pytest.mark.parametrize("folder", ["../elsewhere", "/blogs/../.."])
def test_a_blog_folder_outside_the_site_is_refused(site, folder):
    site.configure(benchpost_blog_dirs=[folder, "blogs"])
    build = site.write({"blogs/a.md": post("A")}).build()
    [warning] = build.warnings
    assert warning.startswith("conf.py:3: WARNING: the blog folder")
    assert titles(build) == ["A"]


def test_a_toctree_can_place_the_blog(site):
    home = "# Home\n\n```{toctree}\n:numbered:\nguide\nNews <blogs/index>\n```\n"
    site.write({"index.md": home, "guide.md": "# Guide\n"})
    assert site.build().warnings == []
    build = site.write({"blogs/a.md": post()}).build()
    assert build.warnings == []
    assert texts(build.page("blogs/a"), ".bp-sections a") == ["1. Guide", "News"]
    assert build.page("blogs/a").select(".bp-sections a")[1]["href"] == "../blogs/index.html"
    assert texts(build.page("blogs/a"), ".bp-sections .current-page") == ["News"]
    assert texts(build.page("guide"), ".bp-sections .current-page") == ["1. Guide"]


def test_a_role_or_a_card_can_name_the_generated_index(site):
    card = "```{card} Posts\n:link: blogs/index\n:link-type: doc\n```\n"
    home = "# Home\n\n{doc}`blogs/index`, {doc}`all </blogs/index>`\n\n" + card
    build = site.write({"index.md": home, "blogs/a.md": post()}).build()
    assert build.warnings == []
    assert texts(build.body(), 'a[href="blogs/index.html"]') == ["Blog", "all", "Blog"]
    assert build.body().select_one("a.sd-stretched-link")["href"] == "blogs/index.html"


def test_one_mistake_made_twice_on_a_line_warns_once(site):
    build = site.write({"blogs/a.md": post(authors="[{url: a}, {url: b}]")}).build()
    assert ["has no name" in warning for warning in build.warnings] == [True]


def test_a_link_to_a_link_only_post_leads_on(site):
    site.write({"index.md": "# Home\n\n[Talk](blogs/a.md)\n"})
    build = site.write(
        {"blogs/a.md": BLOG["blogs/away.md"].partition("summary")[0] + "---\n"}
    ).build()
    assert (build.warnings, build.body().p.a["href"]) == ([], "https://example.com/a")


def test_listings_offer_their_feeds(site):
    site.configure(html_baseurl="https://example.org/")
    build = site.write({"blogs/a.md": post(tags="x")}).build("dirhtml")
    for page, feed in {"blogs/index": "blogs/atom.xml", "blogs/tags/x": "blogs/tags/x.xml"}.items():
        assert (
            destination(build, page, build.body(page).find("a", string="Atom feed")["href"]) == feed
        )


def test_a_post_with_a_link_and_text_keeps_its_page(site):
    build = site.write({"blogs/a.md": post(link="https://example.com/a")}).build()
    assert build.body("blogs/index").select_one(".bp-card-title a")["href"] == "a.html"
    assert build.body("blogs/a").select_one(".bp-byline a")["href"] == "https://example.com/a"


def test_mistakes_in_front_matter_that_no_parser_sees(site):
    source = "title: T\ndate: 2024-01-01\nlink: no.md\nimage: no.png\nsummary: '[x](not.md)'\n---\n"
    warnings = site.write({"blogs/a.md": source}).build().warnings
    assert sorted((warning.split(":")[1], warning.split()[-1]) for warning in warnings) == [
        ("1", "[benchpost.front_matter]"),
        ("3", "[benchpost.link]"),
        ("4", "[benchpost.image]"),
        ("5", "[benchpost.link]"),
    ]


def test_an_edit_rewrites_only_the_pages_that_show_it(site):
    site.configure(benchpost_posts_per_page=2)
    posts = {f"blogs/{n}.md": post(f"P{n}", date=f"202{n}-01-01") for n in range(6)}
    out = site.write(posts).build().out

    def rewritten(change):
        before = {path: path.stat().st_mtime_ns for path in out.glob("blogs/**/*.html")}
        site.write(change).build()
        changed = (path for path in before if path.stat().st_mtime_ns != before[path])
        return sorted(path.relative_to(out / "blogs").as_posix() for path in changed)

    longer = post("P0", "Some text.\n\nMore text.", date="2020-01-01")
    assert rewritten({"blogs/0.md": longer}) == ["0.html"]
    assert rewritten({"blogs/0.md": longer.replace("P0", "New")}) == [
        *("0.html", "1.html", "archive/2020.html", "page/3.html")
    ]


@pytest.mark.parametrize("theme", ["alabaster", "classic"])
def test_other_themes(site, theme):
    build = site.configure(html_theme=theme).write(BLOG).build()
    assert build.warnings == []
    assert titles(build) == ["Pin", "Away", "Three", "Two", "One"]
    assert build.page("blogs/deep/two/chinese/README").html["lang"] == "zh"
    assert texts(build.body("blogs/one"), ".bp-authors a") == ["Ann", "Bob"]


@pytest.mark.parametrize("builder", ["text", "latex", "epub", "singlehtml", "man", "linkcheck"])
def test_other_builders(site, builder):
    home = "# Home\n\n```{gallery} blogs\n```\n\n```{toctree}\nguide\nblogs/index\n```\n"
    site.configure(copyright="2024", version="1", linkcheck_ignore=["https?://.*"])
    build = site.write(BLOG | {"index.md": home}).build(builder)
    assert build.warnings == []
    output = b"".join(build.files().values())
    assert b"Posts tagged" not in output
    assert (b"example.com/a" if builder == "linkcheck" else b"talk") in output
