import os
import subprocess

import pytest

from benchpost.importer import plan
from benchpost.util import frontmatter
from tests.importer import themes
from tests.importer.sources import page, write

REPOSITORY = {
    "docs/_config.yml": "repository: me/tool\ncollections: {guides: {output: true}}",
    "docs/assets/a.png": b"x",
    "docs/_guides/b.md": page(permalink="/g/b/"),
    "blogs/post/README.md": "# Post\n",
    "blogs/post/b.png": b"x",
    "src/tool.py": "",
    "pictures/c.png": b"x",
}


@pytest.mark.parametrize(
    ("source", "before", "after"),
    [
        ("blogs/new/README.md", "![](../../docs/assets/a.png)", "![](../../assets/a.png)"),
        ("blogs/new/README.md", '<img src="/docs/assets/a.png">', '<img src="/assets/a.png">'),
        ("blogs/new/README.md", "[x]: ../../docs/_guides/b.md#c", "[x]: ../../guides/b.md#c"),
        ("blogs/new/README.md", "[x](/src/tool.py#L3)", "[x](https://github.com/me/tool/blob/HEAD/src/tool.py#L3)"),
        ("blogs/new/README.md", '[x](../post/) ![](../post/b.png "T") [y](gone.md)', None),
        ("blogs/new/README.md", "`![](../../docs/assets/a.png)`", None),
        ("blogs/new/README.md", "[x]((https://example.org/a) is mistyped", None),
        ("docs/_guides/a.md", "[x](b.md) [y](/g/b/) ![](/assets/a.png)", None),
        ("docs/_guides/a.md", "[x](../g/b/#c)", "[x](b.md#c)"),
        ("docs/_guides/a.md", "![](../../pictures/c.png)", "![](../pictures/c.png)"),
    ],
)  # fmt: skip
def test_only_links_that_the_move_would_break_are_rewritten(imported, source, before, after):
    result = imported({**REPOSITORY, source: page(before)})
    assert next(p.body for p in result.site.pages if p.source == source).strip() == (
        after or before
    )


def test_a_picture_from_outside_the_site_comes_along_but_is_not_public(imported):
    result = imported({**REPOSITORY, "blogs/new/README.md": "![](../../pictures/c.png)"})
    assert result.site.assets["pictures/c.png"].dest == "pictures/c.png"
    assert result.settings["benchpost_public_files"] == ["assets"]


def entries(result, dest):
    blocks = result.body(dest).split("```{toctree}\n")[1:]
    return [
        line for block in blocks for line in block.split("\n\n")[1].split("\n") if line != "```"
    ]


def test_the_top_menu_comes_before_the_sidebars(imported):
    result = imported(themes.MINIMAL_MISTAKES)
    header = ["Guide <docs/01-start>", "Posts <blogs/index>"]
    assert entries(result, "index.md") == [*header, "Installing <docs/02-install>", "pages/about"]


def test_the_sidebar_follows_parents_and_nav_order(imported):
    result = imported(themes.JUST_THE_DOCS)
    assert entries(result, "index.md")[:2] == ["docs/setup", "docs/ui/index"]
    assert entries(result, "docs/ui/index.md") == ["type", "buttons"]
    assert entries(result, "docs/ui/type.md") == ["fonts"]
    assert result.pages["docs/hidden.md"].fields["orphan"] == "true"


def test_a_collection_keeps_its_order(imported):
    config = "collections: {how: {output: true, order: [c.md, a.md]}}"
    result = imported(
        {"_config.yml": config, **{f"_how/{n}.md": page(draft="false") for n in "abc"}}
    )
    assert entries(result, "how/index.md") == ["c", "a", "b"]


def test_parents_in_a_circle_lose_no_page(imported):
    result = imported({"a.md": page(title="A", parent="B"), "b.md": page(title="B", parent="A")})
    assert entries(result, "index.md") + entries(result, "b.md") == ["b", "a"]


@pytest.mark.parametrize("title", ["a: b # c", "null", '"Q"', "[x]", "1.10", "a\n---\nb", "调试"])
def test_any_title_survives(imported, title):
    quoted = title.replace('"', '\\"').replace("\n", "\\n")
    result = imported({"a.md": page(title=f'"{quoted}"')})
    assert frontmatter.parse(result.text("a.md")).text("title") == title


def test_front_matter_is_translated_and_the_authors_own_keys_stay(imported):
    fields = {"layout": "post", "excerpt": "Short.", "last_modified_at": "2021-01-01"}
    fields |= {"tags": "deep learning, gpu", "published": "false", "mood": "good"}
    result = imported({"_posts/2020-1-2-my-post.md": page(**fields)})
    assert result.pages["blogs/2020-1-2-my-post.md"].fields == {
        "title": "My Post",
        "date": "2020-01-02",
        "updated": "2021-01-01",
        "summary": "Short.",
        "tags": ["deep learning", "gpu"],
        "draft": "true",
        "mood": "good",
    }


def test_clashing_names_and_addresses_lose_no_page(imported):
    result = imported(
        {
            "a.md": page(permalink="/elsewhere/"),
            "a.markdown": page(permalink="/same/"),
            "b.md": page(permalink="/a.html"),
            "c.md": page(permalink="/same/"),
            "search.md": page(),
            "conf.py": "raise SystemExit",
        }
    )
    assert set(result.pages) == {"index.md", "a-2.md", "a-3.md", "b.md", "c.md", "search-2.md"}
    assert [note.split(": ")[:2] for note in result.notes] == [
        ["c.md:1", "redirect"],
        ["conf.py:1", "left_out"],
    ]


def test_symbolic_links_bring_in_nothing_from_outside(imported, tmp_path):
    write(tmp_path, {"private/key.md": page(), "old/_config.yml": ""})
    (tmp_path / "old/outside").symlink_to(tmp_path / "private")
    (tmp_path / "old/loop").symlink_to(tmp_path / "old")
    result = imported({"a.md": page("![](../private/key.md)")})
    assert set(result.pages) == {"index.md", "a.md"}
    assert not result.site.assets
    assert [note.split(":")[0] for note in result.notes] == ["loop", "outside"]


def test_windows_line_ends_and_a_byte_order_mark_change_nothing(tmp_path):
    clean = write(tmp_path / "a/site", themes.MINIMA)
    other = write(tmp_path / "b/site", themes.MINIMA)
    for path in other.rglob("*"):
        if path.suffix in (".md", ".markdown", ".html", ".yml"):
            path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    one, two = plan.plan_import(clean), plan.plan_import(other)
    assert [vars(page) for page in one.pages] == [vars(page) for page in two.pages]
    assert one.texts == two.texts


def test_the_day_of_the_first_commit_is_written_down(imported, tmp_path):
    root = write(tmp_path / "old", {"blogs/a/README.md": "# A\n"})
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    environment = os.environ | {"GIT_AUTHOR_DATE": "2022-03-04T23:00:00-08:00"}
    for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Add"]):
        subprocess.run([*git, *command], cwd=root, env=environment, check=True, capture_output=True)
    assert imported({}).pages["blogs/a/README.md"].fields == {"date": "2022-03-04"}


def test_static_pages_stay_local_in_links_and_menus(imported):
    body = '[API](/api/) <script src="/base/api/a.js"></script> <img src=/base/api/a.png>'
    result = imported(
        {
            "_config.yml": "url: https://me.github.io\nbaseurl: /base",
            "_data/menu.yml": "- {title: API, url: /api/}",
            **dict.fromkeys(("api/index.html", "api/a.js", "api/a.png"), "x"),
            "a.md": page(body),
        }
    )
    assert result.body("a.md") == body.replace("src=/base", "src=").replace("/base/", "")
    assert entries(result, "index.md")[0] == "API <https://me.github.io/base/api/>"


def test_a_page_that_moved_away_forwards_and_is_not_in_the_sidebar(imported):
    result = imported({"a.md": page("", redirect_to="https://example.org/")})
    assert 'content="0; url=https://example.org/"' in result.body("a.md")
    assert entries(result, "index.md") == []


def test_html_in_a_title_and_liquid_in_a_picture_become_plain(imported):
    fields = {"title": "A <code>List<T></code> &amp; R&D", "image": "'{{ site.baseurl }}/a.png'"}
    result = imported({"a.md": page(**fields)})
    assert result.pages["a.md"].fields == {"title": "A List<T> & R&D", "image": "/a.png"}


def test_a_custom_domain_is_the_address(imported):
    result = imported({"_config.yml": "url: https://example.org", "CNAME": "blog.example.org\n"})
    assert result.settings["html_baseurl"] == "https://blog.example.org/"


def test_a_zones_abbreviation_shifts_the_day_as_in_ruby(imported):
    result = imported({"_posts/2019-10-01-a.md": page(date="2019-10-01 22:00 PST")})
    assert result.pages["blogs/2019-10-01-a.md"].urls == [
        "/2019/10/02/a.html",
        "/2019/10/01/a.html",
    ]


def test_a_themes_redirect_key_links_and_loses_no_text(imported):
    result = imported({"_posts/2020-01-02-a.md": page(redirect="https://example.org/")})
    assert result.pages["blogs/2020-01-02-a.md"].fields["link"] == "https://example.org/"
    assert result.body("blogs/2020-01-02-a.md") == "Text."
