"""Other generators' syntax and settings, without a build."""

import subprocess

import pytest

from benchpost.importer import plan
from benchpost.importer.docusaurus.reader import kebab_case
from benchpost.importer.javascript import Unknown, evaluate, read_variables
from benchpost.importer.markup import maths
from benchpost.importer.markup.elements import tidy
from benchpost.importer.mkdocs import blocks, inline
from benchpost.util.problems import InputError
from tests.importer.sources import page, write

HUGO = {"hugo.toml": 'baseURL = "https://a.example/"\n'}
DOCUSAURUS = {"docusaurus.config.js": "module.exports = {url: 'https://a.example', baseUrl: '/'}"}


def planned(tmp_path, files):
    site = plan.plan_import(write(tmp_path, files))
    return {page.dest: page for page in site.pages}, [str(note) for note in site.notes]


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("{a: 'x' + `y${1}`, /* } */ 'b': [true, null,],}", {"a": "xy1", "b": ["true", ""]}),
        (
            "{a: f(1, {b: 2}), c() { return 1 }, d: 'x'}",
            {"a": Unknown(1), "c": Unknown(1), "d": "x"},
        ),
        ("{a: on ? 'x' : 'y', b: process.env.B || 'z'}", {"a": Unknown(1), "b": "z"}),
        ("require('./a.png').default", "./a.png"),
    ],
)
def test_javascript_is_read_but_not_run(source, value):
    assert evaluate(source, {}) == value


def test_settings_are_found_inside_a_function():
    source = "export default async function make() { const u = 'x'; return {url: u}; }"
    assert {"url": "x"} in read_variables(source).values()


def test_settings_that_only_running_gives_are_refused(tmp_path):
    with pytest.raises(InputError, match="without running"):
        planned(tmp_path, {"docusaurus.config.js": "module.exports = make(" + "[" * 500})


def test_a_tags_path_follows_lodash():
    assert [*map(kebab_case, ["gRPC", "C++ 20", "3rd Café"])] == ["g-rpc", "c-20", "3rd-cafe"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (r"\\(a\_i\\) and `\\(b\\)`", r"$a_i$ and `\\(b\\)`"),
        (r"\\[ x \\]", "$$ x $$"),
        (r"see \[1\] and \(c\)", r"see \[1\] and \(c\)"),
    ],
)
def test_formulas_in_escaped_brackets_get_dollars(old, new):
    assert maths.convert_brackets(old) == new


def test_a_formula_loses_the_escapes_that_hid_it_from_markdown():
    assert maths.unescape_formulas(r"$$a\_1 \\\\ \\{b\\} \\ c$$ \_") == r"$$a_1 \\ \{b\} \\ c$$ \_"
    assert maths.unescape_formulas(r"$f\(a\\_b\)$") == r"$f(a\_b)$"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("```\n!!! note\n```", "```\n!!! note\n```"),
        (
            "- a\n\n    !!! bug\n        b",
            "- a\n\n    :::{admonition} Bug\n    :class: danger\n\n    b\n    :::",
        ),
        ("/// tip\nb\n///", ":::{tip}\n\nb\n:::"),
        ("!!! note\n    a\n    ```\n\nb", ":::{note}\n\na\n\\`\\`\\`\n:::\n\nb"),
        ("`$$` H~2~O\n\n$$\na^b+c^d\n$$", "`$$` H<sub>2</sub>O\n\n$$\na^b+c^d\n$$"),
        ("[a]: x\n[a]: y\n\n[a]", "[a]\n\n[a]: y"),
        ('## 1.0 { id="1.0" }', '## 1.0 <a id="1.0"></a>'),
        (r"$\sum_{k=0} a$ [b](c){.d}", r"$\sum_{k=0} a$ [b](c)"),
        ("$$\n\\sum_{k=0}^{n}\n$$", "$$\n\\sum_{k=0}^{n}\n$$"),
        (r"\begin{align} x_{k=0} \end{align}", r"\begin{align} x_{k=0} \end{align}"),
        ("$5 [b](c){.d} or $6", "$5 [b](c) or $6"),
    ],
)
def test_python_markdown(old, new):
    assert tidy(inline.convert(blocks.convert_blocks(old), {"caret", "tilde"})).strip() == new


def test_a_snippet_that_includes_itself_ends():
    missing = []
    blocks.expand_snippets('--8<-- "a"', lambda _: '--8<-- "a"\n--8<-- "a"', missing.append)
    assert set(missing) == {"a"}


def test_a_sites_own_shortcode_is_reported_once_with_its_places(tmp_path):
    body = '{{< button href="https://b.example" label="B" >}}'
    posts = {f"content/blog/{name}.md": page(body, date="2020-01-02") for name in "ab"}
    pages, notes = planned(tmp_path, HUGO | posts)
    assert pages["blogs/a.md"].body.strip() == "[B](https://b.example)"
    (note,) = notes
    assert note.startswith('content/blog/a.md:4: shortcode: "button"')
    assert note.endswith("(2 times; also at content/blog/b.md:4)")


def test_deeply_nested_components_keep_their_text(tmp_path):
    pages, _ = planned(tmp_path, DOCUSAURUS | {"docs/a.mdx": "<A>" * 500 + "word" + "</A>" * 500})
    assert "word" in pages["docs/a.md"].body


def test_a_stray_jekyll_file_does_not_hide_the_site(tmp_path):
    files = {"mkdocs.yml": "site_name: A", "docs/_config.yml": "theme: x", "docs/a.md": "# A"}
    pages, notes = planned(tmp_path, files)
    assert pages["a.md"].urls == ["/a/"]
    assert "not this Jekyll site" in notes[0]


def test_jekylls_feeds_and_their_ids_are_kept(imported):
    config = "url: https://a.example\nplugins: [jekyll-feed]\nfeed: {categories: [c], tags: true}"
    result = imported({"_config.yml": config, "_posts/20-01-02-a.md": page(category="c", tags="t")})
    assert (
        result.pages["blogs/20-01-02-a.md"].fields["feed_id"] == "https://a.example/c/2020/01/02/a"
    )
    feeds = {"/feed/c.xml": "blogs/tags/c", "/feed/by_tag/t.xml": "blogs/tags/t"}
    assert result.settings["benchpost_redirects"] == feeds


def test_jekylls_settings_are_kept_or_reported(imported):
    config = "logo: /a.png\ngoogle_analytics: G-1\ncomments: false\nauthor: © 2024 Team"
    result = imported({"_config.yml": config, "a.png": b"", "_includes/head.html": "<meta>"})
    assert (result.settings["html_logo"], result.settings["copyright"]) == ("a.png", "2024 Team")
    analytics, includes = result.notes
    assert analytics.startswith("_config.yml:2: setting: not carried over: google_analytics;")
    assert "head.html" in includes


def test_a_collections_files_follow_its_permalink(imported):
    config = "collections: {docs: {output: true, permalink: '/manual/:path/'}}"
    result = imported({"_config.yml": config, "_docs/img/p.svg": "<svg/>"})
    assert result.site.assets["_docs/img/p.svg"].dest == "manual/img/p.svg"


@pytest.mark.parametrize(("posts", "said"), [(1, "dated 2021-05-06 by"), (5, "left undated")])
def test_each_date_from_git_is_reported(tmp_path, posts, said):
    write(tmp_path, {f"blogs/p{number}.md": "# A" for number in range(posts)})
    commit = [
        "-c",
        "user.name=a",
        "-c",
        "user.email=a@b",
        "commit",
        "-ma",
        "--date=2021-05-06T12:00",
    ]
    for command in (["init"], ["add", "."], commit):
        subprocess.run(["git", *command], cwd=tmp_path, check=True, capture_output=True)
    pages, notes = planned(tmp_path, {})
    assert [said in note for note in notes] == [True] * posts
    assert ("date" in pages["blogs/p0.md"].fields) == (posts == 1)


def test_a_code_element_in_mdx_is_jsx(tmp_path):
    body = "<code style={{color: 'red'}}>{'<a>'}</code> `<b style={{}}>`"
    pages, _ = planned(tmp_path, DOCUSAURUS | {"docs/a.mdx": body})
    assert pages["docs/a.md"].body == '<code style="color: red">&lt;a&gt;</code> `<b style={{}}>`'


def test_jekylls_own_feed_of_a_tag_leads_to_that_tags(imported):
    feed = "---\n---\n<rss>{% for post in site.tags.GPU %}<guid>{{ post.url }}</guid>{% endfor %}"
    result = imported({"_posts/2020-01-02-a.md": page(tags="GPU"), "feed.gpu.xml": feed})
    assert result.site.redirects == {"/feed.gpu.xml": "blogs/tags/gpu"}


def test_liquid_knows_a_sites_own_layouts_and_common_embeds(imported):
    layouts = {"_layouts/post.html": page(layout="base"), "_layouts/base.html": page(tone="dry")}
    body = "{{ layout.tone }} {% gist me/12ab a.py %}"
    result = imported(layouts | {"a.md": page(body, layout="post")})
    assert result.body("a.md") == "dry <https://gist.github.com/me/12ab>"


def test_services_are_reported_from_a_group_that_pages_use(imported):
    config = "own:\n  name: N\n  analytics: {id: 1}\n"
    (note,) = imported({"_config.yml": config, "a.md": page("{{ site.own.name }}")}).notes
    assert note.startswith("_config.yml:3: setting: not carried over: own.analytics; visits")


def test_a_draft_that_jekyll_published_is_reported(imported):
    (note,) = imported({"_posts/2020-01-02-a.md": page(draft="true")}).notes
    assert "withheld: a draft, since it is marked as one, although the old site served it" in note


def test_linked_names_in_a_byline_become_authors(imported):
    byline = """'<a href="https://a.example">Ann</a>, Bo (X, Y) and [Cy](https://c.example)'"""
    post = imported({"_posts/2020-01-02-a.md": page(author=byline)}).pages["blogs/2020-01-02-a.md"]
    assert post.fields["authors"] == [
        {"name": "Ann", "url": "https://a.example"},
        "Bo (X, Y)",
        {"name": "Cy", "url": "https://c.example"},
    ]
