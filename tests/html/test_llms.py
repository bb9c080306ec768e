"""Pages as Markdown, and llms.txt."""

from textwrap import dedent

import pytest
from docutils import nodes
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from benchpost.html.markdown_writer import to_markdown
from tests.blog.helpers import post
from tests.sites import Pages, Site

SAME = {
    "marks": "*Soft*, **strong**, ~~old~~, `` a`b ``, train_batch_size and H<sub>2</sub>O.",
    "lists": "3. Three\n\n   - Inner\n4. Four",
    "code": "````python\nprint('```')\n````",
    "quote": "> One\n>\n> Two",
    "formulas": "So $a_1 < b$:\n\n$$\nx^2\n$$",
    "footnote": "Said.[^1]\n\n---\n\n[^1]: By someone.",
    "table": "| a | b |\n| --- | --- |\n| `x\\|y` | 2 |",
    "heading": "## Part\n\n### Smaller",
}
CHANGED = {
    "comment": ("<!-- secret -->\n\nShown <!-- secret -->text.", "Shown text."),
    "variable": ("Version {{ site.version }}.", "Version 2.1."),
    "link": ("[Code](code.md) ![A plot](a.png)", "[Code](code.html) ![A plot](_images/a.png)"),
    "toctree": ("```{toctree}\nquote\nlists\n```", "- [T](quote.html)\n- [T](lists.html)"),
    "dropdown": (":::{dropdown} Folded\nInside.\n:::", "Folded\n\nInside."),
    "note": ("```{note}\nMind.\n```", "> **Note**\n>\n> Mind."),
    "spans": (
        "<table><thead><tr><th rowspan=2>M<th colspan=2>T<tr><th>a<th>b</thead>"
        "<tr><td rowspan=2>x<td>1<td>2<tr><td>3<td>4</table>",
        "| M | T / a | T / b |\n| --- | --- | --- |\n| x | 1 | 2 |\n| x | 3 | 4 |",
    ),
}
BENCHMARK = """
    :::{benchmark} Steps
    :name: steps

    | Engine | Time (ms) |
    |---|---|
    | old | 30 |
    | new | 12 |
    :::

    It takes {bench}`steps[new][Time (ms)]`.
"""


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    sources = {**SAME, **{name: case[0] for name, case in CHANGED.items()}}
    sources["numbers"] = dedent(BENCHMARK)
    cases = {name: f"# T\n\n{text}\n" for name, text in sources.items()}
    root = tmp_path_factory.mktemp("llms")
    result = Pages(root, cases, benchpost_site_variables={"version": "2.1"}).build
    assert result.warnings == []
    return result


@pytest.mark.parametrize("name", [*SAME, *CHANGED])
def test_a_page_as_markdown(build, name):
    expected = SAME.get(name) or CHANGED[name][1]
    assert build.text(f"{name}.html.md") == f"# T\n\n{expected}\n"


def test_numbers_are_filled_in(build):
    text = build.text("numbers.html.md")
    assert "It takes [12 ms](#steps" in text.replace("\xa0", " ")
    assert "**Table 1 Steps**\n\n| Engine | Time (ms) |\n| --- | --- |\n| old | 30 |" in text


@given(st.text("ab1 .)#>-+*_`[]()<!&;~\\|=", min_size=1).map(str.strip).filter(bool))
def test_text_stays_text(text):
    written = to_markdown(nodes.container("", nodes.paragraph("", text)))
    _, line, _ = MarkdownIt().enable("strikethrough").parse(written)
    assert [(token.type, token.content) for token in line.children] == [("text", text)]


BLOG = {
    "index.md": "# Home\n\nA project for testing.\n",
    "blogs/a b.md": post("A [1]", "First.", authors="[The team]"),
    "blogs/away.md": "---\ndate: 2023-01-01\ntitle: Away\nlink: https://example.com/\n---\n",
    "blogs/draft.md": post("Zyzzyva", draft="true"),
    "blogs/future.md": post("Zyzzyva", date="2999-01-01"),
}


@pytest.mark.parametrize(("builder", "copy"), [("html", ".html.md"), ("dirhtml", "/index.html.md")])
def test_llms_txt_lists_what_is_published_even_in_a_preview(site, builder, copy):
    site.configure(html_baseurl="https://example.org/", benchpost_preview=True)
    build = site.write(BLOG).build(builder, jobs=2)
    assert build.text("llms.txt") == dedent(f"""\
        # Test

        > A project for testing.

        ## Documentation

        - [Home](https://example.org/index.html.md): A project for testing.

        ## Blog

        - [A \\[1\\]](https://example.org/blogs/a%20b{copy}): First.
        - [Away](https://example.com/)
    """)
    assert build.text(f"blogs/a b{copy}") == "# A \\[1\\]\n\n2024-01-01 · The team\n\nFirst.\n"
    assert len(list(build.out.rglob("*.html.md"))) == 2


def test_copies_follow_their_pages_and_are_never_read_as_sources(tmp_path):
    site = Site(tmp_path).write(BLOG)
    first = site.build(into="src/out")
    (first.out / "index.html.md").unlink()
    second = site.write({"blogs/a b.md": post(draft="true")}).build(into="src/out")
    assert second.warnings == []
    assert [path.name for path in second.out.rglob("*.html.md")] == ["index.html.md"]
    assert site.build(into="src/out").app.env.all_docs.keys() == {"index"}
    without = site.configure(html_copy_source=False).build(into="src/out")
    assert not [*without.out.rglob("*.md"), *without.out.glob("llms.txt")]
