import re
from datetime import datetime

import pytest
import yaml
from bs4 import BeautifulSoup
from click.testing import CliRunner
from markdown_it import MarkdownIt

from benchpost.cli import main
from benchpost.news.readme.sync import readme_problem
from tests.news.samples import lines, news_page, post
from tests.sites import CORPUS, ROOT, needs_corpus

SITE = "https://example.org/en/stable/"
BLOCK = "# Project\n\n<!-- news:start {} -->\nold\n<!-- news:end -->\n\nThe end"
FILES = {
    "blogs/new post.md": post("'<script>*A* [b]'", "2024-03-04", "## Part\n"),
    "blogs/draft.md": post("Unfinished", "2024-05-06", draft="true"),
    "news.yml": """
        - date: 2023-10
          text: A [talk](https://example.com/t_(1)), and [more](<blogs/new post.md#part>)
          items: [{title: Home, link: index.md}]
        - {date: 2022-01, title: Left out}
        """,
}


def sync(site, *options):
    return CliRunner().invoke(main, ["news", "sync", str(site.src), *options])


def rendered(path):
    return BeautifulSoup(MarkdownIt("commonmark").render(path.read_text("utf-8")), "html.parser")


@pytest.fixture
def readme(site):
    site.configure(html_baseurl=SITE, exclude_patterns=["README.md"], benchpost_preview=True)
    site.write({**FILES, "README.md": BLOCK.format("limit=1 more=1")})
    return site.src / "README.md"


def test_check_shows_the_difference_and_sync_settles_it(site, readme):
    before = readme.read_bytes()
    stale = sync(site, "--check")
    assert (stale.exit_code, readme.read_bytes()) == (1, before)
    assert "\n-old\n" in stale.output

    assert sync(site).exit_code == 0
    assert readme.read_text("utf-8").splitlines()[2:-2] == [
        "<!-- news:start limit=1 more=1 -->",
        "",
        rf"- **March 4, 2024** · [&lt;script>\*A\* \[b\]]({SITE}blogs/new%20post.html)",
        "",
        "<details>",
        "<summary>More news</summary>",
        "",
        r"- **October 2023** · A [talk](https://example.com/t_\(1\)), and "
        f"[more]({SITE}blogs/new%20post.html#part)",
        f"  - [Home]({SITE}index.html)",
        "",
        "</details>",
        "",
        "<!-- news:end -->",
    ]
    assert rendered(readme).select_one("details li li a").text == "Home"

    written = readme.stat().st_mtime_ns
    assert (sync(site).exit_code, sync(site, "--check").exit_code) == (0, 0)
    assert readme.stat().st_mtime_ns == written
    assert not (site.src / "_build").exists()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_encoding_line_endings_and_mode_are_kept(site, readme, encoding):
    readme.write_bytes(BLOCK.format("builder=dirhtml").replace("\n", "\r\n").encode(encoding))
    readme.chmod(0o640)
    assert sync(site).exit_code == 0
    text = readme.read_bytes().decode(encoding)
    assert readme.read_bytes() == text.encode(encoding)
    assert text.count("\n") == text.count("\r\n")
    assert text.endswith("-->\r\n\r\nThe end")
    assert f"({SITE}blogs/new%20post/)" in text
    assert f"[Home]({SITE})" in text
    assert readme.stat().st_mode & 0o777 == 0o640


def test_without_an_address_links_are_relative_to_a_readme_above_the_site(site):
    readme = site.write(FILES).root / "README.md"
    readme.write_text(BLOCK.format(""))
    assert sync(site).exit_code == 0
    assert [link["href"] for link in rendered(readme)("a")] == [
        "src/blogs/new%20post.md",
        "https://example.com/t_(1)",
        "src/blogs/new%20post.md#part",
        "src/index.md",
    ]


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"README.md": "# No markers\n"}, "README.md:1: readme: there are no news markers; add"),
        ({"README.md": None}, "README.md:1: readme: there is no such file"),
        ({"README.md": "\n# A\n<!-- news:start -->\n"}, "README.md:2: readme: the marker news:st"),
        ({"README.md": BLOCK.format("limt=5")}, 'README.md:3: readme: unknown option "limt"; did'),
        ({"README.md": BLOCK.format("limit=-1")}, 'README.md:3: readme: limit is "-1"'),
        ({"README.md": BLOCK.format('tags="a')}, "README.md:3: readme: the marker has an unclosed"),
        ({"README.md": BLOCK.format("").encode() + b"\xe9"}, "README.md:7: encoding"),
        ({"news.yml": "- {date: 2024-13, title: T}"}, "news.yml:1: news: the date"),
        ({"conf.py": "extensions = [\n"}, "conf.py:1: setting"),
        ({"conf.py": "extensions = ['myst_parser']\n"}, "conf.py:1: setting: the site has no news"),
    ],
)
def test_an_error_touches_nothing(site, readme, files, said):
    def snapshot():
        return {path: path.read_bytes() for path in site.src.rglob("*") if path.is_file()}

    before = site.write(files) and snapshot()
    result = sync(site)
    assert (result.exit_code, type(result.exception)) == (1, SystemExit)
    assert said in result.stderr
    assert snapshot() == before


def test_a_build_can_tell_that_the_readme_is_stale(site, readme):
    env = site.build(benchpost_preview=False).app.env
    problem = readme_problem(env)
    assert (problem.path, problem.line, problem.message) == (readme, 3, "the news is stale")
    sync(site)
    assert readme_problem(env) is None
    readme.write_text("<!-- news:end -->")
    assert "no partner" in readme_problem(env).message
    readme.write_text("# No markers")
    assert readme_problem(env) is None


def test_the_hook_runs_the_command_on_the_site_in_the_current_folder(site, readme, monkeypatch):
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_bytes())
    program, *arguments = hook["entry"].split()
    assert (program, hook["pass_filenames"]) == ("benchpost", False)
    monkeypatch.chdir(site.src)
    assert CliRunner().invoke(main, arguments).exit_code == 0
    assert "October 2023" in readme.read_text("utf-8")


@needs_corpus
def test_a_real_readmes_news_loses_no_word_link_date_or_place(site):
    source = (CORPUS / "README.md").read_text("utf-8")
    source = source[source.index("## Latest News") : source.index("</details>")]
    written = re.findall(r"^\s*(?:\* |<li>)\[(\d{4}/\d\d)\] (.*?)(?:</li>)?$", source, re.MULTILINE)
    assert len(written) == 15
    news = yaml.safe_dump([{"date": date, "text": text} for date, text in written])
    site.configure(exclude_patterns=["README.md"])
    site.write({"news.yml": news, "index.md": news_page(limit=12, more=3)})
    site.write({"README.md": BLOCK.format("limit=12 more=3")})
    build = site.build()
    assert (build.warnings, sync(site).exit_code) == ([], 0)

    original = BeautifulSoup(MarkdownIt("commonmark").render(source), "html.parser")
    expected = [
        f"{datetime.strptime(line[:9], '[%Y/%m]'):%B %Y}{line[9:]}"
        for line in lines(original, "li")
    ]
    for copy in (build.body().select_one(".bp-news"), rendered(site.src / "README.md")):
        assert [line.replace(" · ", " ") for line in lines(copy, "li")] == expected
        assert [(a.text, a["href"]) for a in copy("a")] == [
            (a.text, a["href"]) for a in original("a")
        ]
        assert len(copy.select("details li")) == 3
