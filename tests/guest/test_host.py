"""A site that Sphinx can build alone keeps its pages when Benchpost is added."""

import re

import pytest

from tests.sites import Site, picture

TABLE = ".. table:: {0}\n   :name: {0}\n\n   = =\n   a b\n   = =\n"
FILES = {
    "index.md": None,
    "index.rst": "Home\n====\n\n.. toctree::\n   :numbered:\n\n   api\n   guide\n   last\n",
    "api.rst": """
        API
        ===

        It's "quoted".

        .. py:function:: f(x)

           :param x: The value

        .. code-block:: python
           :caption: hello.py

           x = 1
        """,
    "guide.md": """
        ---
        options: {open: false, depth: 2}
        ---
        Above the title.

        # Guide

        It's <kbd>Ctrl</kbd> and [a *link*](https://example.org) -- or not.

        ## 1. Set-up

        ## Set-up

        [This one](#set-up), not [](#1-set-up).

        | <b>Key</b> `k` |
        |---|
        | A  |

        ```{figure} a.png
        A caption.
        ```

        # A second <i>top</i> heading
        """,
    "last.rst": "Last\n====\n\n" + TABLE.format("one"),
    "a.png": picture(),
}
PARTS = ["blog", "news", "benchmarks", "markdown", "pdf"]


def build_with(root, *extensions, builder="html", files=(), **settings):
    site = Site(root / "-".join(["with", *extensions]))
    site.configure(
        extensions=["myst_parser", *extensions],
        html_theme="alabaster",
        myst_heading_anchors=2,
        **settings,
    )
    return site.write(FILES | dict(files)).build(builder)


def words(node):
    return node.get_text().split()


def assert_unharmed(build, alone):
    assert build.warnings == alone.warnings
    assert build.app.env.found_docs == alone.app.env.found_docs
    for page in alone.app.env.found_docs:
        before, after = alone.body(page), build.body(page)
        assert words(after) == words(before)
        assert build.page(page).title == alone.page(page).title
        for node in before.select("[id]"):
            assert words(after.find(id=node["id"])) == words(node)
        assert [a["href"] for a in after("a")] == [a["href"] for a in before("a")]
    assert build.app.env.metadata["guide"]["options"] == '{"open": false, "depth": 2}'


@pytest.fixture(scope="module")
def alone(tmp_path_factory):
    return build_with(tmp_path_factory.mktemp("alone"))


@pytest.mark.parametrize("extension", ["benchpost", *(f"benchpost.{part}" for part in PARTS)])
def test_text_anchors_links_and_metadata_stay(tmp_path, alone, extension):
    assert_unharmed(build_with(tmp_path, extension), alone)


def test_numfig_keeps_sphinxs_numbers_and_posts_count_their_own(tmp_path):
    text = ":numref:`one`, :numref:`two`, :eq:`e`.\n\n.. math:: x\n   :label: e\n\n"
    files = {"api.rst": "API\n===\n\n" + text + TABLE.format("two")}
    alone = build_with(tmp_path, files=files, numfig=True)
    assert "Table 4.1, Table 1.1, (1.1)." in alone.body("api").get_text()
    assert_unharmed(build_with(tmp_path, "benchpost", files=files, numfig=True), alone)
    post = "# P\n\n{eq}`p`\n\n$$y$$ (p)\n\n| A |\n|---|\n| 1 |\n\nTable: Ours"
    files |= {"blogs/2024-01-01-p.md": post}
    build = build_with(tmp_path, "benchpost", files=files, numfig=True)
    shown = " ".join(words(build.body("blogs/2024-01-01-p")))
    assert "(1) (1)" in shown
    assert "Table 1 Ours" in shown


def test_a_page_that_relies_on_our_numbers_has_them(tmp_path):
    files = {
        "api.rst": "API\n===\n\n:numref:`one`\n",
        "guide.md": "# Guide\n\nPass --flag. It's in Figure 1.\n\n```{figure} a.png\nIt.\n```",
    }
    build = build_with(tmp_path, "benchpost", files=files)
    assert build.body("api").p.get_text() == "Table 1"
    assert words(build.body("last").select_one(".caption-number")) == ["Table", "1"]
    assert words(build.body("guide").select_one(".caption-number")) == ["Figure", "1"]
    assert "Pass --flag. It’s" in build.body("guide").get_text()


def test_the_setting_treats_every_page_as_ours(tmp_path):
    body = build_with(tmp_path, "benchpost", benchpost_guest=False).body("api")
    for text in ("Listing 1", 'It\'s "quoted"', "x – The value"):
        assert text in body.get_text()


def test_gettext_messages_keep_their_ids(tmp_path):
    def messages(*extensions):
        files = {"typed.md": "# Typed\n\n| A |\n|---|\n| B |\n\n*Table 1: Typed*"}
        build = build_with(tmp_path, *extensions, builder="gettext", files=files)
        return set(
            re.findall(r"^msgid .*", build.text("guide.pot") + build.text("typed.pot"), re.M)
        )

    assert messages() - messages("benchpost") == set()


def test_markdown_becomes_a_page_only_as_a_post_or_if_a_page_leads_to_it(site):
    pages = ("README", "notes/todo", "listed", "more/globbed", "linked", "blogs/2024-01-01-a")
    home = (
        "Home\n====\n\nSee the README.\n\n.. toctree::\n   :glob:\n\n   Name <listed>\n   more/*\n"
    )
    site.write({f"{name}.md": "# Page\n" for name in pages})
    site.write({"index.md": None, "index.rst": home, "listed.md": "# L\n\n[Next](linked.md)"})
    site.write({"index.rst": ".. include:: home.txt\n", "home.txt": home})
    assert site.build().app.env.all_docs.keys() == {"index", *pages[2:]}
    build = site.write({"listed.md": "# L\n"}).build()
    assert build.warnings == []
    assert not (build.out / "linked.html").exists()


@pytest.mark.parametrize(
    "settings",
    [
        {"html_sidebars": {"**": ["about.html"]}},
        {"html_theme_options": {"fixed_sidebar": True}},
        {"templates_path": ["_templates"]},
    ],
)
def test_a_site_set_up_for_the_default_theme_keeps_it(site, settings):
    site.write({"_templates/layout.html": '{% extends "!layout.html" %}'})
    build = site.configure(**settings).build()
    assert (build.app.config.html_theme, build.warnings) == ("alabaster", [])


def test_a_formula_may_bring_its_own_delimiters(site):
    formulas = (r"\[ x^2 \]", "$$x^2$$", r"$\displaystyle x^2$", r"\(x^2\)")
    blocks = "".join(f".. math::\n   :nowrap:\n\n   {formula}\n\n" for formula in formulas)
    build = site.write({"index.md": None, "index.rst": f"Home\n====\n\n{blocks}"}).build()
    assert (len(build.body().select("math msup")), build.warnings) == (4, [])
