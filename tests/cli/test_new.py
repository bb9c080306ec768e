from datetime import date

import pytest
from click.testing import CliRunner

from benchpost.cli import main
from benchpost.util import frontmatter


def new(site, kind, title, *options):
    arguments = ["new", kind, *options, "--", title, str(site.src)]
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("ZeRO-3: What's new?", "zero-3-whats-new"),
        ("../../up #1", "up-1"),
        ("调试 方法", "调试-方法"),
        ("Cafe\u0301 हिन्दी", "café-हिन्दी"),
        ("null", "null"),
        ("Index", "index-post"),
        ("word " * 40 + "end", "-".join(["word"] * 12)),
    ],
)
def test_a_post_is_named_after_its_title(site, title, name):
    path = site.src / "blogs" / f"{name}.md"
    assert new(site, "post", title).output == f"{path}\n"
    assert frontmatter.parse(path.read_text("utf-8")).text("title") == title


def test_new_pages_build_with_no_warning(site):
    site.write({"index.md": "# Home\n\n```{news}\n```\n\n```{toctree}\n:glob:\n\ntutorials/*\n```"})
    days = {date.today()}
    new(site, "post", "Fast: 2× now", "--author", "Maintainers", "--tag", "a", "--tag", "b")
    days.add(date.today())
    new(site, "post", "Secret", "--draft")
    new(site, "tutorial", "First steps")
    build = site.build()
    assert build.warnings == []
    assert "Fast: 2× now" in build.body().text
    assert "First steps" in build.body().text
    assert "Secret" not in build.body().text
    header = frontmatter.parse((site.src / "blogs/fast-2-now.md").read_text("utf-8"))
    assert date.fromisoformat(header.text("date")) in days
    assert list(header.fields["tags"]) == ["a", "b"]


def test_posts_go_in_the_first_blog_folder(site):
    new(site.configure(benchpost_blog_dirs=["news/posts", "blogs"]), "post", "One")
    assert (site.src / "news/posts/one.md").is_file()


@pytest.mark.parametrize("taken", ["one.md", "one.rst", "one/README.md"])
def test_a_page_is_never_replaced(site, taken):
    result = new(site.write({f"blogs/{taken}": "Mine"}), "post", "One")
    assert (result.exit_code, f"{taken} exists" in result.output) == (1, True)
    assert [path.read_text() for path in site.src.glob("blogs/**/*.*")] == ["Mine"]


@pytest.mark.parametrize("call", [("post", "?!"), ("page", "A"), ("tutorial", "A", "--tag", "x")])
def test_wrong_calls(site, call):
    assert new(site, *call).exit_code == 2


@pytest.mark.parametrize(
    "conf", ["x = (", "1 / 0", "benchpost_blog_dirs = []", "benchpost_blog_dirs = ['../out']"]
)
def test_a_broken_conf_is_named(site, conf):
    result = new(site.write({"conf.py": conf}), "post", "A")
    assert (result.exit_code, "conf.py" in result.output) == (1, True)
    assert "Traceback" not in result.output
