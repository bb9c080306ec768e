"""Hugo's layout and addresses."""

import pytest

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
