"""A page rendered ahead of the build, and what a build says when it fails."""

from contextlib import contextmanager
from pathlib import Path

import pytest

from benchpost.core.session import sphinx_session
from benchpost.serve.builds import Build, notice_from_warning
from benchpost.serve.inputs import pages_made_from
from benchpost.serve.model import Folders, Notice
from tests.serve.previews import post
from tests.sites import picture

HOME = "# Home\n\n```{toctree}\n:numbered:\n\nguide\n```\n\n```{toctree}\nblogs/index\n```\n"
SUMMARY = "summary: The same throughout.\n"
RICH = """
    Words with $x^2$, [a link](../../guide.md#part), [another](#end) and {numref}`times`,
    which has {bench}`times[Ours][Time]`.

    ![A box](box.png)

    ![A new box](new.png)

    ```{benchmark} Times
    :name: times

    | Tool | Time |
    |---|---|
    | Ours | 2 s |
    ```

    ## End
""".replace("\n    ", "\n")


@contextmanager
def built(site):
    build = Build(Folders(site.src))
    with sphinx_session(site.src):
        yield build, build.run()


def snapshot(site):
    folders = Folders(site.src)
    paths = [*folders.output.rglob("*"), *folders.doctrees.rglob("*")]
    return {path: path.read_bytes() for path in paths if path.is_file()}


def test_early_pages_are_those_of_a_clean_build_and_leave_its_files_alone(site):
    site.configure(html_baseurl="https://example.org/").write(
        {
            "index.md": HOME,
            "guide.md": "# Guide\n\nFirst.\n\n## Part\n",
            "blogs/a/README.md": post("A", "![A box](box.png)", more=SUMMARY),
            "blogs/a/box.png": picture(),
            "blogs/b/README.md": post("B", "![A box](box.png)", "2024-02-02"),
            "blogs/b/box.png": picture(colour="navy"),
        }
    )
    edits = {
        "guide.md": "# Guide\n\nFirst.\n\n## Part\n\nNew words.\n",
        "blogs/a/README.md": post("A", RICH, more=SUMMARY),
        "blogs/a/new.png": picture(colour="red"),
    }
    with built(site) as (build, _):
        before = snapshot(site)
        site.write(edits)
        early = build.render(frozenset(site.src / name for name in edits))
        assert snapshot(site) == before
        site.write({"guide.md": None})
        assert build.render(frozenset({site.src / "guide.md", site.src / "news.yml"})) == {}
    clean = site.write(edits).build(benchpost_preview=True).files()
    assert set(early) == {"guide.html", "blogs/a/README.html", "_images/new.png"}
    for name, content in early.items():
        assert content.splitlines() == clean[name].splitlines()


@pytest.mark.parametrize(
    ("files", "place", "text"),
    [
        ({"conf.py": "a = 1\nb = nothing\n"}, "conf.py:2", "NameError"),
        ({"conf.py": "import sys\nsys.exit(3)\n"}, "conf.py:2", "SystemExit"),
        ({"conf.py": "extensions = ['no_such_extension']"}, "conf.py:1", "no_such_extension"),
        ({"conf.py": "html_theme = 'no_such_theme'"}, "conf.py:1", "no_such_theme"),
        (
            {
                "conf.py": "extensions = ['benchpost']\ntemplates_path = ['t']",
                "t/page.html": "ok\n{% if %}",
            },
            "t/page.html:2",
            "TemplateSyntaxError",
        ),
    ],
)
def test_a_failure_names_its_place(site, files, place, text):
    with built(site.write(files)) as (_, outcome):
        assert outcome.has_failed
        assert outcome.notices[0].place == place, outcome
        assert text in outcome.notices[0].text


@pytest.mark.parametrize(
    ("printed", "notice"),
    [
        ("/site/a b.md:3: WARNING: bad: WARNING: x\n", Notice("bad: WARNING: x", "a b.md", 3)),
        ("\x1b[91m/site/a.md:: ERROR: two\nlines\x1b[39;49;00m", Notice("two\nlines", "a.md")),
        ("/site/a.md: WARNING: orphan", Notice("orphan", "a.md")),
        ("/data/a.csv:2: WARNING: outside", Notice("outside", "/data/a.csv", 2)),
        ("WARNING: a.md:1: WARNING: quoted", Notice("a.md:1: WARNING: quoted")),
    ],
)
def test_a_warning_is_split_into_place_and_text(printed, notice):
    assert notice_from_warning(printed, Path("/site")) == notice


def test_a_folder_stands_for_the_pages_that_read_from_it(tmp_path):
    (tmp_path / "data").mkdir()
    pages = {tmp_path / "data/x/a.csv": {"a", "b"}, tmp_path / "data.md": {"data"}}
    assert pages_made_from({tmp_path / "data", tmp_path / "other.md"}, pages) == {"a", "b"}


def test_a_build_with_nothing_to_do_gives_the_same_problems(site):
    site.write({"index.md": "[On](orphan.md)", "orphan.md": "# Orphan\n\n[Dead](gone.md)\n"})
    with built(site) as (_, first):
        assert len(first.notices) == 2
    with built(site) as (_, second):
        assert set(second.notices) == set(first.notices)
