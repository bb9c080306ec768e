"""Hugo's layout and addresses."""

import pytest
import yaml

from tests.importer.sources import page

DATED = page(title="A", date="2024-01-02")


@pytest.fixture
def hugo(imported):
    def run(files, settings=""):
        return imported({"hugo.toml": f'baseURL = "https://old.example/"\n{settings}', **files})

    return run


def posts(result):
    return sorted(dest for dest, one in result.pages.items() if one.is_post)


def test_with_no_blog_section_each_dated_one_is_a_tag(hugo):
    files = dict.fromkeys(("content/gpu/a.md", "content/cpu/b.md", "content/docs/c.md"), DATED)
    result = hugo(files | {"content/gpu/_index.md": page("Of kernels.", title="GPU")})
    assert posts(result) == ["blogs/cpu/b.md", "blogs/gpu/a.md"]
    assert result.pages["blogs/gpu/a.md"].fields["tags"] == ["gpu"]
    assert result.site.redirects["/cpu/"] == "blogs/tags/cpu"
    assert result.site.redirects["/gpu/index.xml"] == "blogs/tags/gpu"
    assert result.body("gpu/index.md").startswith("Of kernels.\n\n```{news}\n:tags: gpu\n")


def test_posts_may_lie_at_the_top(hugo):
    files = {f"content/{name}.md": DATED for name in ("a", "b", "c", "d/index")}
    result = hugo(files | {"content/about.md": page(title="About"), "content/d/p.png": b""})
    assert posts(result) == ["blogs/a.md", "blogs/b.md", "blogs/c.md", "blogs/d/index.md"]
    assert result.settings["benchpost_moved_files"] == {"/d/": "blogs/d"}


def test_the_feed_of_a_plain_section_gets_the_blogs_and_is_reported(hugo):
    result = hugo({"content/posts/a.md": DATED, "content/docs/b.md": page(title="B")})
    assert "/docs/index.xml" in result.pages["blogs/README.md"].urls
    assert "now hold the blog's posts: /docs/index.xml;" in "".join(result.notes)


def test_a_list_that_gives_way_leaves_no_dead_redirect(hugo):
    archives = page("", title="All", layout="archives")
    result = hugo({"content/posts/a.md": DATED, "content/archives/_index.md": archives})
    assert {"/archives/", "/archives/page/1/"} <= {*result.pages["blogs/README.md"].urls}
    assert not result.site.redirects


def test_a_page_does_not_differ_from_its_old_address_by_case_alone(hugo):
    files = {"content/Videos/_index.md": page(title="V"), "content/blogs/Big/index.md": DATED}
    result = hugo(files | {"content/blogs/Big/P.png": b""})
    assert {"videos/index.md", "blogs/big/index.md"} <= result.pages.keys()
    assert [asset.dest for asset in result.site.assets.values()] == ["blogs/big/P.png"]


def test_the_files_of_published_bundles_keep_their_addresses(hugo):
    files = {"content/posts/a/index.md": DATED, "content/posts/b/index.md": page(draft="true")}
    names = ("a/img/p.png", "a/q.png", "a/data.csv", "b/p.png", "b/data.csv")
    result = hugo(
        files | {f"content/posts/{name}": b"" for name in names},
        'permalinks.posts = "/:year/:contentbasename/"',
    )
    assert result.settings["benchpost_moved_files"] == {"/2024/a/": "blogs/a"}
    assert result.settings["benchpost_public_files"] == ["2024"]


MOUNTS = """
ignoreFiles = ['template\\.md$']
[module]
mounts = [
  {source = "writing", target = "content/posts", excludeFiles = "old/**"},
  {source = "ABOUT.md", target = "content/about.md"},
  {source = "art", target = "static/img"},
  {source = "../gone", target = "content/gone"},
]
imports = [{path = "example.org/docs", mounts = [{source = "d", target = "content/docs"}]}]
"""


def test_mounts_are_followed_or_reported(hugo):
    names = ("writing/a.md", "writing/old/b.md", "writing/template.md", "content/posts/c.md")
    files = dict.fromkeys(names, DATED) | {"ABOUT.md": page(title="About"), "art/p.png": b""}
    result = hugo(files, MOUNTS)
    assert posts(result) == ["blogs/a.md"]
    assert result.pages["about.md"].urls == ["/about/"]
    assert result.site.assets["art/p.png"].url == "/img/p.png"
    report = "\n".join(result.notes)
    assert "hugo.toml:9: left_out: the mounted ../gone is not in the folder" in report
    assert "hugo.toml:11: left_out: the pages of the module example.org/docs" in report


def test_a_translations_alias_does_not_clash_with_the_originals(hugo):
    post = page(title="A", date="2024-01-02", aliases="[/old/]")
    files = {"content/posts/a.md": post, "content/posts/a.fr.md": post}
    result = hugo(files, "languages.en.weight = 1\nlanguages.fr.weight = 2\n")
    assert result.pages["blogs/a.md"].urls == ["/posts/a/", "/old/"]
    assert result.pages["blogs/a.fr.md"].urls == ["/fr/posts/a/", "/fr/old/"]
    assert not [note for note in result.notes if "redirect" in note]


def test_authors_are_found_by_key(hugo):
    files = {
        "content/posts/a/index.md": page(date="2024-01-02", authors="[ann, bo]"),
        "content/posts/a/featured.png": b"",
        "content/authors/bo/_index.md": page(title="Bo B"),
        "data/authors/ann.json": '{"Name": "Ann A", "bio": "Tunes.", "image": "img/ann.png"}',
        "static/img/ann.png": b"",
    }
    result = hugo(files)
    assert yaml.safe_load(result.site.texts["authors.yml"]) == {
        "ann": {"name": "Ann A", "bio": "Tunes.", "picture": "img/ann.png"},
        "bo": {"name": "Bo B"},
    }
    assert result.pages["blogs/a/index.md"].fields["image"] == "featured.png"


def test_a_theme_is_passed_over_for_its_site(imported):
    theme = {"hugo.toml": "", "theme.toml": "", "layouts/x.html": ""}
    site = {"docs/hugo.toml": "", "docs/_config.yml": "", "docs/content/posts/a.md": DATED}
    assert posts(imported(theme | site)) == ["blogs/a.md"]


BESIDE = {
    "content/posts/a/big-Plot.png": b"",
    "content/posts/a/team.toml": "[[item]]\ntitle = 'Ann'\nbody = '''{{< x user=a id=1 >}}'''",
    "layouts/shortcodes/member.html": '{{ if .Get "pic" }}<img src="/m/{{ .Get "pic" }}">{{ end }}',
}
ROWS = "headers: [A, B]\nrows:\n- columns: [1, a|b]\n- columns: [2]"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('{{< image src="a/b.png" alt="b.png" >}}', '<img src="a/b.png" alt="b.png">'),
        ('{{< img src="https://a.example/1?v=4" >}}', '<img src="https://a.example/1?v=4">'),
        ('{{< icon "star" >}} [A](/b)', "[A](/b)"),
        ('{{< img src="/a.png" >}}\n*Text*', '<img src="/a.png">\n\n*Text*'),
        ("{{< katex >}}\n{{< /katex >}}A \\$x\\_1$", "A $x_1$"),
        (
            '{{< who name="A" pic="/a.png" web="https://a.example" >}}',
            '<figure>\n<img src="/a.png">\n'
            '<figcaption>A · <a href="https://a.example">web</a></figcaption>\n</figure>',
        ),
        ('{{< member pic="a.png" >}}', '<img src="/m/a.png">'),
        ('{{< imgproc plot Fit "9x9" />}}', '<img src="big-Plot.png">'),
        ('{{< file name="a.png" >}}\n{{< file name="b" >}}', "a.png\n\nb"),
        ('Now {{< badge "new" >}} {{< icon "star" >}}', "Now new <!-- icon -->"),
        (
            '{{< paper title="T" venue="V" pdf="https://a.example" code="https://b.example" >}}',
            "[T — V](https://a.example) · [code](https://b.example)",
        ),
        ('<p>\n{{< go text="Go" link="/b" >}}\n</p>', '<p>\n<a href="/b">Go</a>\n</p>'),
        (
            f"{{{{< data >}}}}\n{ROWS}\n{{{{< /data >}}}}",
            "| A | B |\n| --- | --- |\n| 1 | a\\|b |\n| 2 |  |",
        ),
        (
            "{{< grid >}}\n[[item]]\ntitle = 'T'\nlink = '/b'\nbody = 'Text.'\n{{< /grid >}}",
            "[T](/b)\n\nText.",
        ),
        ("{{< lead >}}\nSteps:\n- one\n{{< /lead >}}", "Steps:\n- one"),
        ("{{< lead >}}\nSteps:\n- one: 1\n{{< /lead >}}", "Steps:\n- one: 1"),
        ('{{< grid file="team.toml" />}}', "**Ann**\n\n<https://x.com/a/status/1>"),
        ('{{< katex >}}[A]({{< relRef "a" >}})', "[A](/blogs/a/index.md)"),
        ("||\n|--|--|\n|a|b|", "|| |\n|--|--|\n|a|b|"),
        ("Text\n{.wide #here}", 'Text\n\n<a id="here"></a>'),
        (r"\$\\{x\\}\$, \$n\$ and $ O(n^2) $", r"$\{x\}$, $n$ and $O(n^2)$"),
        (r"\$5-\$6, 5 $ for a_b or 6 $, $a$ b_c $d$", r"\$5-\$6, 5 $ for a_b or 6 $, $a$ b_c $d$"),
    ],
)
def test_syntax(hugo, old, new):
    settings = "params.math = true\nmarkup.goldmark.parser.attribute.block = true\n"
    result = hugo(BESIDE | {"content/posts/a/index.md": page(old, date="2024-01-02")}, settings)
    assert result.body("blogs/a/index.md") == new


def test_a_shortcode_with_two_outcomes_is_reported_once(hugo):
    result = hugo({"content/posts/a.md": page('{{< b text="A" >}} {{< b >}}', date="2024-01-02")})
    (note,) = (note for note in result.notes if "shortcode" in note)
    assert "is left out" in note
    assert "elsewhere it cannot be run, so only its text" in note


def test_json_settings_are_read_as_json(imported):
    settings = '{"title": "Fast \\ud83d\\ude80", "paginate": 1.0}'
    result = imported(
        {"hugo.json": settings, "content/posts/a.md": DATED, "content/posts/b.md": DATED}
    )
    assert result.settings["project"] == "Fast \N{ROCKET}"
    assert "/page/2/" in result.pages["blogs/README.md"].urls


def test_a_folder_of_settings_is_read_whole(imported):
    settings = {
        "_default/hugo.toml": 'baseURL = "https://old.example/"',
        "_default/languages.en.toml": 'title = "Fast"\nparams.author.name = "Ann"',
        "_default/menus/menus.en.toml": 'main = [{name = "Code", url = "https://a.example"}]',
        "production/hugo.toml": 'baseURL = "/"',
    }
    files = {f"config/{name}": text for name, text in settings.items()}
    result = imported(files | {"content/posts/a.md": DATED})
    assert (result.settings["project"], result.settings["author"]) == ("Fast", "Ann")
    assert result.settings["html_baseurl"] == "https://old.example/"
    assert "Code <https://a.example>" in result.body("index.md")
    assert not [note for note in result.notes if "this Hugo site" in note]


def test_no_mount_or_address_puts_a_file_outside_the_new_site(hugo):
    files = {"content/posts/a/index.md": page(url="/../../a/"), "content/posts/a/b.csv": b""}
    mounts = 'module.mounts = [{source = "art", target = "static/../../up"}]'
    result = hugo(files | {"art/p.png": b""}, mounts)
    assert [asset.dest for asset in result.site.assets.values()] == ["a/b.csv"]


def test_a_link_title_names_a_page_in_the_sidebar(hugo):
    result = hugo({"content/about.md": page(title="All about us", linkTitle="About")})
    assert "About <about>" in result.body("index.md")
