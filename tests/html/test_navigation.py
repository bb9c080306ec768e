"""The header's sections, the sidebar, and the pages that keep Furo's frame."""

from urllib.parse import urljoin

import pytest

from tests.blog.helpers import post, texts
from tests.sites import Site, picture


def toctree(*entries):
    return "\n```{toctree}\n" + "\n".join(entries) + "\n```\n"


PAGES = {
    "index.md": "# Home"
    + toctree("a/index", "top", "Out <https://example.org/?a&b>")
    + toctree(":caption: A & B", ":hidden:", ":numbered:", "self", "c/x & y", "genindex"),
    "a/index.md": "# A *one*" + toctree(":caption: Inner", "b/deep", "flat", "two"),
    "a/b/deep.md": "# Deep `<code>`\n## Section" + toctree("deeper"),
    "a/b/deeper.md": "# Deeper",
    "a/flat.md": "# Flat",
    "a/two.rst": "One\n===\n\nTwo\n===\n\n.. toctree::\n\n   under\n",
    "a/under.md": "# Under the second title",
    "top.md": "# Top",
    "c/x & y.md": "# X",
    "c/orphan.md": "---\norphan: true\n---\n# Orphan",
}
SIDEBAR = ".sidebar-scroll .sidebar-tree"


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    files = {**PAGES, "blogs/p.md": post("P", tags="[x]")}
    result = Site(tmp_path_factory.mktemp("navigation")).write(files).build()
    assert result.warnings == []
    return result


@pytest.mark.parametrize(
    ("name", "current", "sidebar"),
    [
        ("index", [], ["A & B", "Home", "1. X", "Index"]),
        ("top", ["Top"], ["A & B", "Home", "1. X", "Index"]),
        ("a/b/deeper", ["A one"], ["A one", "Inner", "Deep <code>", "Flat", "One", "Two"]),
        ("blogs/p", ["Blog"], []),
        ("blogs/tags/x", ["Blog"], []),
    ],
)
def test_the_first_toctree_is_the_header_and_the_sidebar_is_one_section(
    build, name, current, sidebar
):
    page = build.page(name)
    assert texts(page, ".bp-sections a") == ["A one", "Top", "Out", "Blog"]
    assert texts(page, ".bp-sections [aria-current]") == current
    assert texts(page, f"{SIDEBAR} :is(.caption, .toctree-l1 > a)") == sidebar
    assert bool(page.select(".bp-has-sidebar")) == bool(sidebar)


def test_captions_are_the_sections_where_no_menu_comes_first(site):
    home = "# Home" + toctree(":caption: Learn", "a", "b") + toctree(":caption: Use", "c")
    build = site.write({"index.md": home, **{f"{n}.md": f"# {n}" for n in "abc"}}).build()
    links = build.page("b").select(".bp-sections a")
    assert [(a.text, a["href"]) for a in links] == [("Learn", "a.html"), ("Use", "c.html")]
    assert texts(build.page("b"), ".bp-sections [aria-current]") == ["Learn"]
    assert texts(build.page("b"), f"{SIDEBAR} a") == ["a", "b"]


@pytest.mark.parametrize("titles", [list("abcdefghi"), ["a" * 40, "b" * 40]])
def test_a_toctree_that_the_header_cannot_hold_stays_in_the_sidebar(site, titles):
    pages = {f"{title}.md": f"# {title}" for title in titles}
    build = site.write({"index.md": "# Start" + toctree(*titles), **pages}).build()
    assert texts(build.page(titles[1]), ".bp-sections a") == ["Home"]
    assert texts(build.page(titles[1]), f"{SIDEBAR} a") == titles


def test_edits_to_the_navigation_and_the_logo_reach_every_page(site):
    site.configure(html_logo="logo.png")
    site.write({**PAGES, "blogs/p.md": post(), "logo.png": picture(size=(20, 20))}).build()
    inner = "# A" + toctree(":caption: New", "b/deep", "flat", "two")
    for number, edit in enumerate([{"a/index.md": inner}, {"logo.png": picture(size=(90, 20))}]):
        rebuilt = site.write(edit).build()
        assert rebuilt.files() == site.build(into=f"clean{number}").files()


@pytest.mark.parametrize(
    ("size", "options", "is_named"),
    [
        ('width="20" height="20"', {}, True),
        ('viewBox="0 0 330 100"', {}, False),
        ('width="330" height="100"', {"sidebar_hide_name": False}, True),
        ('width="20" height="20"', {"sidebar_hide_name": True}, False),
    ],
)
def test_the_name_is_not_repeated_beside_a_wordmark(site, size, options, is_named):
    site.configure(html_logo="logo.svg", html_theme_options=options)
    site.write({"logo.svg": f'<svg xmlns="http://www.w3.org/2000/svg" {size}/>'})
    brand = site.build().page().select_one("header .sidebar-brand")
    assert (brand.text.strip(), brand.img["alt"]) == (("Test", "") if is_named else ("", "Test"))


def test_a_link_in_the_header_is_not_repeated_as_an_icon(site):
    icons = [{"name": "Code", "url": "https://a.org/"}, {"name": "Chat", "url": "https://b.org"}]
    site.configure(html_theme_options={"footer_icons": icons})
    build = site.write({"index.md": "# Home" + toctree("Code <https://a.org>")}).build()
    assert texts(build.page(), "header li") == ["Code", "Chat"]


def test_templates_that_extend_furos_apply_to_the_frame(site):
    files = {
        "_t/page.html": '{% extends "!page.html" %}'
        "{% block footer %}<b>{{ toctree() }}</b>{{ super() }}{% endblock %}"
        "{% block content %}<i>Mine</i>{{ super() }}{% endblock %}",
        "_t/sidebar/brand.html": '<a id="brand">Brand</a>',
        "_t/own.html": '<p id="own">Own</p>',
        "blogs/p.md": post(),
    }
    sidebars = {"blogs/*": ["own.html", "sidebar/navigation.html"]}
    site.configure(templates_path=["_t"], html_sidebars=sidebars).write({**PAGES, **files})
    page = site.build().page("blogs/p")
    assert "Top" in page.select_one("footer b").get_text()
    for selector in ("header #brand", "article > i", ".bottom-of-page", ".bp-has-sidebar #own"):
        assert page.select(selector), selector


def outline(build, name):
    """Each entry of Furo's sidebar: its text, target and classes, and whether it is open."""
    here = f"https://site/{build.app.builder.get_target_uri(name)}"
    return [
        (
            item.a.decode_contents(),
            urljoin(here, item.a["href"]),
            set(item["class"]),
            bool(item.select(":scope > [checked]")),
        )
        for item in build.page(name).select(".sidebar-drawer .sidebar-tree li")
    ]


@pytest.mark.parametrize("builder", ["html", "dirhtml"])
def test_an_existing_site_has_the_sidebar_that_furo_would_give_it(tmp_path, builder):
    ours, stock = (
        Site(tmp_path / str(len(names))).configure(extensions=names, html_theme="furo").write(PAGES)
        for names in (["myst_parser", "benchpost"], ["myst_parser"])
    )
    ours, stock = ours.build(builder), stock.build(builder)
    for name in [*(path.rpartition(".")[0] for path in PAGES), "search"]:
        assert outline(ours, name) == outline(stock, name) != [], name


def test_on_an_existing_site_only_the_blog_has_the_header(site):
    site.configure(extensions=["myst_parser", "benchpost"])
    build = site.write({**PAGES, "blogs/p.md": post()}).build()
    names = ("index", "top", "search", "blogs/p", "blogs/index")
    assert [n for n in names if build.page(n).select(".bp-header")] == ["blogs/p", "blogs/index"]
    assert texts(build.page("top"), ".sidebar-tree a")[0] == "Blog"
