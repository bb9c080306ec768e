"""Docusaurus's versions, authors and MDX."""

import pytest
import yaml

from benchpost.importer.javascript import find_unpaired_bracket
from tests.importer.sources import page


def site(files, docs="{}"):
    settings = f"url: 'https://a.example', baseUrl: '/', presets: [['classic', {{docs: {docs}}}]]"
    return {"docusaurus.config.js": f"export default {{{settings}}}", **files}


VERSIONS = {
    "versions.json": '["2.0", "1.0"]',
    "versioned_docs/version-2.0/a.md": "# A of 2.0",
    "versioned_docs/version-1.0/a.md": page("# A", slug="/old-a"),
    "versioned_docs/version-1.0/gone.md": "# Gone",
}


@pytest.mark.parametrize(
    ("docs", "urls"),
    [
        ("{}", ["/docs/1.0/old-a", "/docs/a", "/docs/next/a"]),
        ("{lastVersion: 'current'}", ["/docs/1.0/old-a", "/docs/2.0/a", "/docs/a"]),
        ("{versions: {current: {path: 'dev'}}}", ["/docs/1.0/old-a", "/docs/a", "/docs/dev/a"]),
    ],
)
def test_every_version_of_a_page_leads_to_the_current_one(imported, docs, urls):
    new = imported(site(VERSIONS | {"docs/a.md": "# A"}, docs))
    assert sorted(new.pages["docs/a.md"].urls) == urls
    [lost] = [note for note in new.notes if "redirect:" in note]
    assert "version: /docs/1.0/gone;" in lost


def test_with_no_current_docs_the_default_version_is_imported(imported):
    sidebars = '{"main": [{"type": "doc", "id": "a", "label": "First"}]}'
    new = imported(site(VERSIONS | {"versioned_sidebars/version-2.0-sidebars.json": sidebars}))
    assert new.body("docs/a.md") == "# A of 2.0"
    assert "First <docs/a>" in new.body("index.md")


def test_a_folder_that_the_sidebar_goes_round_is_in_no_toctree(imported):
    files = {"docs/a/b/c.md": "# C", "sidebars.js": "export default {main: ['a/b/c']}"}
    assert sorted(imported(site(files)).pages) == ["docs/a/b/c.md", "index.md"]


def test_a_blog_at_the_root_is_the_home_page(imported):
    menu = "themeConfig: {navbar: {items: [{to: '/'}, {href: 'https://b.org', 'aria-label': 'B'}]}}"
    settings = (
        f"url: 'https://a.example', presets: [['a', {{blog: {{routeBasePath: '/'}}}}]], {menu}"
    )
    files = {"docusaurus.config.js": f"export default {{{settings}}}", "blog/2024-01-02-a.md": "A"}
    new = imported(files)
    assert "{news}" in new.body("index.md")
    assert "B <https://b.org>" in new.body("index.md")
    assert new.notes == []


def test_a_broken_list_of_versions_is_reported(imported):
    [note] = imported(site({"versions.json": '// Ours\n["1.0"]'})).notes
    assert note.startswith("versions.json:1: left_out: it holds no list")


def test_computed_options_are_reported(imported):
    [note] = imported(site({}, "{...more()}")).notes
    assert 'what "..." adds here cannot be worked out' in note


def test_a_regular_expression_may_hold_any_mark():
    assert find_unpaired_bracket("a = {b: /['(/]\\//, c: 1 / 2, d: x.split(/\"/)}") is None


def test_an_author_keeps_their_links(imported):
    listed = "a: {name: A, socials: {github: b, own: 'https://c.example'}}"
    new = imported(site({"blog/authors.yml": listed}))
    links = {"GitHub": "https://github.com/b", "Own": "https://c.example"}
    assert yaml.safe_load(new.site.texts["authors.yml"]) == {"a": {"name": "A", "links": links}}
    assert new.notes == []


DEEP = "{" + '{"a": ' * 12 + '"}"' + "}" * 13
BUNDLED = f"https://a.example/assets/images/p-{'0' * 32}.png"


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("export const A = () => (\n\n<b>It's\n\n</b>\n);\n\nText", "Text", ""),
        ("A\n\n{items.map((one) => (\n\n<li>{one}</li>\n))}", "A", ":4: component: a program"),
        ("In {new Date().getYear()}", "In {new Date().getYear()}", ":2: component: an expression"),
        ("import {v} from './v'\n\n{v} {w}", "{v} {w}", ":4: component: {v} cannot"),
        (
            "$\\frac{f(x)}{2}$ `{a => b}` {'a && b'}",
            "$\\frac{f(x)}{2}$ `{a => b}` a &amp;&amp; b",
            "",
        ),
        ("## B \\{#c}", "## B {#c}", ""),
        ("<Demo lang='py' code={`\n  a\n  b`} />", "```py\na\nb\n```", "<Demo>"),
        ('<Field name="a" description="B." />', "a B.", "<Field>"),
        ('<video\n  title="a"\n  muted\n></video>', '<video title="a" muted=""></video>', ""),
        ('<my-tag a="b" />', '<my-tag a="b"></my-tag>', "<my-tag> needs a script"),
        (f"<Schema body={DEEP}>Text</Schema>", "Text", "<Schema>"),
        ('<Heading as="h2" id="b" children={"A"} />', "## A {#b}", ""),
        ("<Mermaid value={`graph TD\nA`} />", "```mermaid\ngraph TD\nA\n```", ""),
        ("<style>{`a > b {top: 0}`}</style>", "<style>a > b {top: 0}</style>", ""),
        (
            '<Figure src="/p.png">\n  *A*\n</Figure>',
            '<figure>\n<img src="/p.png">\n<figcaption><em>A</em></figcaption>\n</figure>',
            "<Figure>",
        ),
        (f"![]({BUNDLED})", "![](/p.png)", ""),
        (
            "```js\n// highlight-next-line\na\n      ```\nB <i className='c' />",
            '```js\na\n```\nB <i class="c"></i>',
            "",
        ),
        ("A\n    ```json\n    1\n\n    2\n    ```", "A\n\n```json\n1\n\n2\n```", ""),
        ("A\n\n    ```\nb\n```", "A\n\n```\nb\n```", ""),
        ("- A\n  ```\n  b\n  ```", "- A\n  ```\n  b\n  ```", ""),
    ],
)
def test_mdx(imported, old, new, said):
    result = imported(site({"docs/a.mdx": f"# A\n{old}\n".encode(), "static/p.png": b""}))
    assert result.body("docs/a.md").removeprefix("# A").strip() == new
    assert [said in note for note in result.notes] == [True] * bool(said)


def test_a_generated_sidebar_shows_the_labels(imported):
    files = {
        "sidebars.js": "export default {docs: [{type: 'autogenerated', dirName: '.'}]}",
        "docs/a.md": page("# A long title", sidebar_label="Short"),
        "docs/part/_category_.json": '{"label": "The part"}',
        "docs/part/index.md": "# Overview",
        "docs/part/b.md": page("# B", sidebar_label="Bee"),
    }
    result = imported(site(files))
    assert "Short <docs/a>\nThe part <docs/part/index>" in result.body("index.md")
    assert "Bee <b>" in result.body("docs/part/index.md")


def test_a_versions_page_is_matched_by_its_file(imported):
    files = {
        "versions.json": '["1.0"]',
        "versioned_docs/version-1.0/Pod.md": page("# Pod", id="other"),
        "versioned_docs/version-1.0/plugins.md": "# Plugins",
        "docs/Pod.md": "# Pod",
        "docs/plugins/a.md": "# A",
    }
    result = imported(site(files))
    assert "/docs/other" in result.pages["docs/Pod.md"].urls
    assert result.pages["docs/plugins/index.md"].urls == ["/docs/plugins"]
    assert not any("match no page" in note for note in result.notes)


def test_a_plugin_without_options_leaves_the_blogs_alone(imported):
    settings = (
        "export default {url: 'https://a.example', plugins: ['./plugins/blog-data'],"
        " presets: [['classic', {blog: {routeBasePath: 'news'}}]]}"
    )
    result = imported({"docusaurus.config.js": settings, "blog/2024-01-02-a.md": "# A"})
    assert result.pages["blogs/2024-01-02-a.md"].urls == ["/news/2024/01/02/a"]


def test_menu_entries_that_code_makes_are_reported(imported):
    settings = (
        "export default {url: 'https://a.example', themeConfig: {navbar: {items: [\n"
        "{label: 'Find', to: '/search'},\n{label: 'Old', items: versions.map(one)}]}}}"
    )
    [note] = imported({"docusaurus.config.js": settings}).notes
    assert note.startswith("docusaurus.config.js:3: setting: these menu entries are known only")


def test_the_hosts_redirects_are_reported(imported):
    files = {"netlify.toml": "[build]\n[[redirects]]\n", "vercel.json": '{"redirects": []}'}
    [note] = imported(site(files)).notes
    assert note.startswith("netlify.toml:2: redirect: the host's redirects are not read")


def test_html_in_the_footer_is_reported(imported):
    settings = (
        "export default {url: 'https://a.example', themeConfig: {footer: {links: [\n"
        "{title: 'Legal', items: [{html: '<p>Terms</p>'}]}]}}}"
    )
    [note] = imported({"docusaurus.config.js": settings}).notes
    assert note.startswith("docusaurus.config.js:2: setting: not carried over: the footer's HTML")


def without_blog(plugins):
    settings = (
        "export default {url: 'https://a.example', presets: [['classic', {blog: false}]],"
        f" plugins: [{plugins}]}}"
    )
    return {"docusaurus.config.js": settings, "blog/2024-01-02-a.md": "# A"}


def test_a_wrapped_blog_plugin_is_known_by_its_options(imported):
    plugins = "[wrap, {showReadingTime: true}], ['./log', {blogTitle: 'L', routeBasePath: 'log'}]"
    result = imported(without_blog(plugins))
    assert result.pages["blogs/2024-01-02-a.md"].urls == ["/blog/2024/01/02/a"]
    assert not any("left_out" in note for note in result.notes)


def test_posts_that_no_plugin_reads_are_reported(imported):
    notes = imported(without_blog("wrap")).notes
    assert notes[0].startswith("blog:1: left_out: no plugin is seen to read these pages, 1 in all")


def test_imports_may_share_a_line(imported):
    text = "# A\n\nimport T from '@theme/Tabs'; import p from '/p.png';\n\n<img src={p} />"
    result = imported(site({"docs/a.mdx": text, "static/p.png": b""}))
    assert result.body("docs/a.md") == '# A\n\n<img src="/p.png"/>'


def test_a_moved_page_is_matched_if_its_name_and_title_single_it_out(imported):
    files = {
        "versions.json": '["1.0"]',
        "versioned_docs/version-1.0/old/metrics.md": "# Metrics",
        "versioned_docs/version-1.0/old/intro.md": "# Intro",
        "docs/new/metrics.md": page(title="Metrics"),
        "docs/new/intro.md": "# Intro",
        "docs/other/intro.md": "# Intro",
    }
    result = imported(site(files))
    assert "/docs/old/metrics" in result.pages["docs/new/metrics.md"].urls
    assert any("current version: /docs/old/intro;" in note for note in result.notes)
