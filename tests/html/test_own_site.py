"""The project's links, "edit this page", and the templates that a site may replace."""

import pytest
from sphinx.errors import ExtensionError

from tests.blog.helpers import post, texts
from tests.sites import Site

REPOSITORY = "https://github.com/example/project"
FILES = {
    "index.md": "# Home\n\n```{news}\n:style: cards\n```\n",
    "blogs/a.md": post("A <b> & co", tags="[x]").replace("<b>", r"\<b>"),
    "_templates/benchpost/analytics.html": '<meta name="counter" content="{{ pagename }}">',
    "_templates/benchpost/comments.html": '<p id="talk">{{ post.title }} {{ page_url }}</p>',
    "_templates/benchpost/byline.html": """
        {% extends "!benchpost/byline.html" %}
        {% block facts %}<li id="own">{{ post.tags | length }} tag</li>{% endblock %}
    """,
    "_templates/benchpost/card.html": '<div class="mine" data-url="{{ url }}">{{ title }}</div>',
}
SETTINGS = {"templates_path": ["_templates"], "html_baseurl": "https://example.org/"}


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    options = {
        "source_repository": REPOSITORY,
        "source_branch": "main",
        "source_directory": "docs",
        "footer_icons": [
            {"name": "Q&A", "url": "https://discord.gg/example"},
            {"name": "Own", "url": "https://example.com/", "html": "<svg id='own'></svg>"},
        ],
    }
    site = Site(tmp_path_factory.mktemp("own")).configure(html_theme_options=options, **SETTINGS)
    result = site.write(FILES).build()
    assert result.warnings == []
    return result


def test_the_header_and_the_footer_link_to_the_project(build):
    page = build.page("blogs/index")
    assert texts(page, "header .bp-project-links a:has(svg)") == ["Source code", "Q&A", "Own"]
    assert page.select_one(f"a[href='{REPOSITORY}'] .sd-octicon-mark-github")
    assert page.select_one(".icons a[href*=discord] .sd-octicon-comment-discussion")


def test_a_page_with_a_source_can_be_edited(build):
    link = build.page("blogs/a").select_one(".edit-this-page a")
    assert link["href"] == f"{REPOSITORY}/edit/main/docs/blogs/a.md"
    assert not build.page("blogs/index").select(".edit-this-page")


def test_links_that_would_be_dead_are_reported(site):
    options = {"source_repository": REPOSITORY, "footer_icons": [{"name": "Chat"}]}
    entry, branch = site.configure(html_theme_options=options).build().warnings
    assert "conf.py:3: WARNING: footer_icons has the entry {'name': 'Chat'}" in entry
    assert "has no source_branch" in branch


def test_analytics_are_on_every_page_and_comments_below_posts(build):
    for name in ("index", "blogs/a", "blogs/tags/x", "search", "404"):
        assert build.page(name).head.select_one("[name=counter]")["content"] == name
        comments = ["A <b> & co https://example.org/blogs/a.html"] if name == "blogs/a" else []
        assert texts(build.page(name), "#talk") == comments
    assert "talk" not in build.text("blogs/atom.xml")


def test_a_preview_has_neither(site):
    page = site.configure(benchpost_preview=True, **SETTINGS).write(FILES).build().page("blogs/a")
    assert page.select("#own")
    assert not page.select("[name=counter], #talk")


def test_bylines_and_cards_can_be_replaced(build):
    assert texts(build.body("blogs/a"), ".bp-facts li")[-2:] == ["1 min read", "1 tag"]
    for name in ("index", "blogs/index"):
        assert texts(build.body(name), ".mine a") == ["A <b> & co"]
    assert build.body().select_one(".mine")["data-url"] == "blogs/a.html"


def test_an_edited_template_reaches_the_listings_and_a_broken_one_is_named(site):
    card = "_templates/benchpost/card.html"
    site.configure(**SETTINGS).write(FILES).build()
    assert texts(site.write({card: "<p id=new>1</p>"}).build().body("blogs/tags/x"), "#new") == [
        "1"
    ]
    for broken, line in ((b"<p>\n{{ titel }}", 2), (b"\n\n{% if %}", 3), (b"caf\xe9", 1)):
        with pytest.raises(
            ExtensionError, match=rf"card\.html:{line}: setting: the template fails"
        ):
            site.write({card: broken}).build()


def test_furos_option_chooses_the_buttons_above_a_page(site):
    options = {"source_repository": REPOSITORY, "source_branch": "main"}
    site.configure(html_theme_options=options | {"top_of_page_buttons": ["edit", "share"]})
    build = site.build()
    assert texts(build.page(), ".content-icon-container a") == ["Edit this page"]
    assert 'top_of_page_buttons has "share"' in build.warnings[0]
