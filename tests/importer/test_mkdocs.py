"""MkDocs's options and plugins. The addresses and anchors are those that MkDocs 1.6 writes."""

import pytest

from benchpost.importer.markup.elements import tidy
from benchpost.importer.mkdocs import blocks, inline, slugs
from benchpost.importer.mkdocs.blocks import reindent_lists
from benchpost.importer.mkdocs.slugs import keep_anchors
from tests.importer.sources import page

SLUGIFY = "!!python/object/apply:pymdownx.slugs.slugify"


def site(settings, **pages):
    files = {f"docs/{name.replace('__', '/')}.md": text for name, text in pages.items()}
    return {"mkdocs.yml": f"site_name: S\n{settings}\n", "docs/index.md": "# Home\n", **files}


def blog(options, posts=1):
    post = page("# Ünï & Straße: 2×", date="2024-03-01", categories="[C]")
    files = {f"blog__posts__p{number}": post for number in range(posts)}
    return site(
        f"plugins:\n- blog:\n    post_url_format: '{{file}}/{{slug}}'\n    {options}", **files
    )


@pytest.mark.parametrize(
    ("function", "slug"),
    [
        (SLUGIFY + " {}", "Ünï--Straße-2"),
        (SLUGIFY + " {kwds: {case: fold, normalize: NFKD}}", "uni--strasse-2"),
        (SLUGIFY + " {kwds: {percent_encode: true}}", "%25C3%259Cn%25C3%25AF--Stra%25C3%259Fe-2"),
        ("!!python/name:pymdownx.slugs.gfm", "Ünï--straße-2"),
        ("!!python/name:markdown.extensions.toc.slugify", "uni-strae-2"),
        ("!!python/name:markdown.extensions.toc.slugify_unicode", "ünï-straße-2"),
    ],
)
def test_a_slug_follows_the_chosen_function(imported, function, slug):
    new = imported(blog(f"post_slugify: {function}"))
    assert new.pages["blogs/p0.md"].urls == [f"/blog/p0/{slug}/"]
    assert new.notes == []


def test_a_slug_function_of_the_site_is_reported(imported):
    [note] = imported(blog("post_slugify: !!python/name:own.slug")).notes
    assert note.startswith("mkdocs.yml:5: setting: own.slug does not run")


def test_a_share_picture_is_found_by_its_address(imported):
    post = page("# A", date="2024-03-01", image="blog/own/a.png")
    new = imported(
        site("plugins: [blog]", blog__posts__a=post) | {"docs/blog/posts/own/a.png": b""}
    )
    assert (new.pages["blogs/a.md"].fields["image"], new.notes) == ("/blogs/own/a.png", [])


def test_authors_that_are_no_mapping_are_reported(imported):
    [note] = imported(site("plugins: [blog]") | {"docs/blog/.authors.yml": "- a"}).notes
    assert note.startswith("docs/blog/.authors.yml:1: left_out: it holds no lines")


def test_each_kind_of_list_has_its_own_paging(imported):
    options = "pagination_per_page: 1\n    archive_pagination: false"
    new = imported(blog(f"{options}\n    categories_pagination_per_page: 2", 3))
    urls = [*new.site.redirects, *new.pages["blogs/README.md"].urls]
    later = {"/blog/page/2/", "/blog/page/3/", "/blog/category/c/page/2/"}
    assert {url for url in urls if "/page/" in url} == later


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("## A & b\n## `<c>` _d_", "## A & b {#a-b}\n## `<c>` _d_"),
        ("## A\n## A\n## A", '## A\n## <a id="a_1"></a>A\n## <a id="a_2"></a>A'),
        ("##:tada: Done ##", "## :tada: Done {#done}"),
        ("## 1 - Go", '## <a id="1-go"></a>1 - Go'),
        ("#123 is fixed\n\n```\n## A & b\n```", "#123 is fixed\n\n```\n## A & b\n```"),
    ],
)
def test_a_heading_keeps_its_anchor(old, new):
    assert keep_anchors(old, slugs.PYTHON_MARKDOWN) == new


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("!!! note\n    a\n```\n# b\n\nc\n```", ":::{note}\n\na\n:::\n\n```\n# b\n\nc\n```"),
        ("- !!! note\n\n      a", "- :::{note}\n\n  a\n  :::"),
        ("[a][^1] [b][^1]\n\n[a]: x", "[a][][^1] [b][^1]\n\n[a]: x"),
        ('[a](mailto:b?c=d e) [f](http://g "h i")', '[a](mailto:b?c=d%20e) [f](http://g "h i")'),
        (
            '<pre class="mermaid">\n  graph TD\n  a --&gt; b\n</pre>',
            "```mermaid\ngraph TD\na --> b\n```",
        ),
    ],
)
def test_blocks_and_links(old, new):
    assert tidy(inline.convert(blocks.convert_blocks(old), ())).strip() == new


@pytest.mark.parametrize(
    ("setting", "old", "new", "said"),
    [
        (
            "plugins: [autorefs]",
            "[a][b.c] [d][e.f] g[0][h.i] [J][K]\n\n[e.f]: x",
            "a [d][e.f] g[0][h.i] [J][K]",
            "gave",
        ),
        ("plugins: [tags]", "a <!-- material/tags -->", "a", "list of tags"),
        (
            "markdown_extensions: [pymdownx.emoji]",
            ":tada: :own: a:b:c",
            ":tada: :own: a:b:c",
            ":own:",
        ),
        (
            "plugins: [macros]\nextra: {v: '2'}",
            "{% set w = 'x' %}{{ w }} `{{ v }} {{ u }}` {% raw %}{{ v }}{% endraw %} {{ f() }}",
            "x `2 {{ u }}` {{ v }} {{ f() }}",
            "macros do not run",
        ),
    ],
)
def test_what_a_plugin_made_is_kept_or_reported_once(imported, setting, old, new, said):
    result = imported(site(setting, a=f"# A\n{old}"))
    assert result.body("a.md").split("\n")[1].strip() == new
    [note] = [note for note in result.notes if note.startswith("docs/")]
    assert note.startswith("docs/a.md:2: plugin:")
    assert said in note
    assert "times" not in note


def test_a_link_that_a_plugin_resolved_may_wrap(imported):
    new = imported(site("plugins: [autorefs]", a="# A\nSee[\n`b` c][d.e]."))
    assert new.body("a.md") == "# A\nSee\n`b` c."


def test_patterns_fill_the_menu_and_name_untitled_pages(imported):
    settings = "nav:\n- ':material-star: Own': a.md\n- How:\n  - ... | how/*.md\n- ..."
    new = imported(site(settings, a="Text.", how__b="# B", the_rest="```\n# C\n```"))
    listed = [line for line in new.body("index.md").split("\n") if line[:1].isalpha()]
    assert listed == ["Own <a>", "how/b", "the_rest"]
    titles = [new.pages[name].fields.get("title") for name in ("a.md", "how/b.md", "the_rest.md")]
    assert (titles, new.notes) == (["Own", None, "The rest"], [])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("1. a\n  ```\n  x\n\n   y\n  ```\n2. b", "1. a\n   ```\n   x\n\n    y\n   ```\n2. b"),
        ("1. a\n  - b\n    - c\n\n  - d\n2. e", "1. a\n   - b\n     - c\n\n   - d\n2. e"),
        ("- a\n\n      text\n      more", "- a\n\n  text\n  more"),
        ("- a\n\n        ```\n        x\n        ```", "- a\n\n  ```\n  x\n  ```"),
        ("100. a\n\n    b", "100. a\n\n     b"),
        ("1. a\n\n  outside", None),
        ("- a\n\n    b\n\n        code", None),
        ("- a\n  - b\n\n    c", None),
        ("a\n\n    1. code\n      - code", None),
        ("```\n1. a\n  - b\n```", None),
        ("* * *\n\n      code", None),
    ],
)
def test_an_items_content_stays_in_it(old, new):
    assert reindent_lists(old) == (new or old)


def test_an_extension_lets_two_spaces_nest(imported):
    new = imported(site("markdown_extensions: [mdx_truly_sane_lists]", a="# A\n1. a\n\n  b\n"))
    assert (new.body("a.md"), new.notes) == ("# A\n1. a\n\n   b", [])


@pytest.mark.parametrize("text", [r"1\~2,3\~4", r"~2,3\~4", r"a\^b\^c", r"\==a=="])
def test_an_escaped_mark_is_text(text):
    assert inline.convert(text, ["tilde", "caret", "mark"]) == text


def test_an_id_may_hold_a_slash():
    assert inline.convert("## A {#b/c-1.2}", []) == '## A <a id="b/c-1.2"></a>'


def test_macros_come_from_the_script_for_maths(imported):
    script = r"window.MathJax = {tex: {macros: {norm: ['\\|#1\\|', 1]}}}; document$.subscribe(f)"
    new = imported(site("extra_javascript: [js/maths.js]") | {"docs/js/maths.js": script})
    assert new.settings["mathjax3_config"] == {"tex": {"macros": {"norm": [r"\|#1\|", 1]}}}


def test_an_undated_page_among_posts_is_reported(imported):
    pages = {"blog__a": page("# A", date="2024-03-01"), "blog__b": "# B", "blog__index": "# Blog"}
    [note] = imported(site("site_url: https://a.example", **pages)).notes
    assert note.startswith("docs/blog/b.md:1: date: with no date, this is a page")
