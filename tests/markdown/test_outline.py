"""One title, nested headings, and GitHub's anchors."""

import pytest

from benchpost.markdown.anchors import slugify
from tests.sites import Pages

OUTLINES = {
    "several": ("# A\n\n# B\n\n### C\n\n## D\n\n# E", "h1 A, h2 B, h3 C, h3 D, h2 E"),
    "in-div": ('<img src="a.png">\n\n<div align="center">\n\n# A\n\n</div>\n\n## B', "h1 A, h2 B"),
    "in-html": ('<div style="color:red"><h1 align="center">A</h1><p>x</p></div>', "h1 A"),
    "never-closed": ('<div align="center">\n\n# A\n\ntext\n\n## B', "h1 A, h2 B"),
    "low": ("### A\n\n## B", "h1 A, h2 B"),
    "matter": ("---\ntitle: A <b> *x*\n---\n# B\n\n## C", "h1 A <b> *x*, h2 B, h3 C"),
    "repeated": ("---\ntitle: A cat\n---\n# A *cat*\n\n## B", "h1 A cat, h2 B"),
    "repeated-low": ("---\ntitle: Cats\n---\n![A](a.png)\n\n## Cats", "h1 Cats"),
    "same-words": ("---\ntitle: Cats\n---\nLead.\n\n## Cats\n\n## B", "h1 Cats, h2 Cats, h2 B"),
    "2024-01-05-fast_kernels": ("Just text.", "h1 Fast kernels"),
    "my-post/README": ("", "h1 My post"),
    "only-matter": ("---\ntitle: A\n---", "h1 A"),
    "included": ("```{include} several.md\n```", "h1 A, h2 B, h3 C, h3 D, h2 E"),
    "labelled": ("Lead\n\n(top-label)=\n# A\n\n[](#top-label) {ref}`top-label`", "h1 A"),
}
CASES = {
    **{name: source for name, (source, _) in OUTLINES.items()},
    "anchors": """
        # T
        ## 2.0
        ## 调试方法
        ## Ubuntu 20.04
        ## Same
        ## Same
        ## Same
        ## 1. Set-up
        ## Set-up
        ## :rocket: Go `fast`
        ## Ideas
        ## हिन्दी
        ## Named {#mine}
        ## ???
        """,
    "rules": "---\n\nText\n\n---\n\n# T\n\n---\n\nA\n\n---\n---\n\n> ***\n\n## B\n\nC\n\n---\n",
}


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    return Pages(tmp_path_factory.mktemp("outline"), CASES)


def test_none_of_this_warns(pages):
    assert pages.build.warnings == []


@pytest.mark.parametrize("name", OUTLINES)
def test_a_page_has_one_title_and_skips_no_level(pages, name):
    headings = pages[name].select("h1, h2, h3, h4")
    assert ", ".join(f"{h.name} {h.get_text()}" for h in headings) == OUTLINES[name][1]


def test_what_stands_above_the_title_follows_it(pages):
    assert pages["in-div"].select("h1 + p > img")
    assert pages.texts("labelled", "p") == ["Lead", "A A"]


def test_permalinks_and_contents_use_githubs_slugs(pages):
    expected = "20 调试方法 ubuntu-2004 same same-1 same-2 1-set-up set-up rocket-go-fast ideas"
    expected = [f"#{slug}" for slug in [*expected.split(), "हिन्दी", "mine", "section"]]
    page = pages.build.page("anchors")
    assert [link["href"] for link in page.select("h2 a.headerlink")] == expected
    assert [link["href"] for link in page.select(".toc-tree a")][1:] == expected


def test_rules_may_stand_anywhere(pages):
    assert pages.texts("rules", "p") == ["Text", "A", "C"]
    assert pages["rules"].select("blockquote hr")


@pytest.mark.parametrize(
    ("heading", "slug"),
    [
        ("A & B", "a--b"),
        ("snake_case()", "snake_case"),
        ("Ünï — 日本語！", "ünï--日本語"),
        ("🚀 Go", "-go"),
    ],
)
def test_slugs(heading, slug):
    assert slugify(heading) == slug
