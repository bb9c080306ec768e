"""Which posts are published, and under which date."""

import os
import subprocess
import time
from datetime import UTC, datetime

import pytest

from benchpost.blog.catalogue import catalogue
from benchpost.site.git import History, commit_dates
from tests.blog.helpers import post, texts, titles
from tests.sites import picture

NOON = str(int(datetime(2024, 6, 15, 12, tzinfo=UTC).timestamp()))
SECRET = "Zyzzyva plans.\n\n![Chart](zyzzyva.png) [Data](zyzzyva.csv)"


def dates(build):
    posts = catalogue(build.app.env).everything
    return {one.docname: one.date and one.date.isoformat() for one in posts}


def leaks(build):
    files = build.files()
    return [name for name in files if b"zyzzyv" in (name.encode() + files[name]).lower()]


@pytest.fixture
def secretive(site, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", NOON)
    site.configure(html_baseurl="https://example.org/")
    attachments = {"blogs/zyzzyva.png": picture(), "blogs/zyzzyva.csv": "a,b\n"}
    return site.write({"blogs/today.md": post("Today", date="2024-06-15"), **attachments})


def test_unpublished_pages_appear_nowhere(secretive):
    fields = {"tags": "zyzzyva", "authors": "Zyzzyva", "image": "zyzzyva.png"}
    build = secretive.write(
        {
            "index.md": "# Home\n\n```{toctree}\nlesson\n```\n",
            "lesson.md": post("Zyzzyva", "Zyzzyva.", draft="true"),
            "blogs/draft.md": post("Zyzzyva", SECRET, draft="true", date="TBD", **fields),
            "blogs/draft.zh.md": post("Zyzzyva", SECRET, date=None),
            "blogs/future.md": post("Zyzzyva", SECRET, date="2024-06-16", **fields),
            "blogs/today.ja.md": post("Zyzzyva", SECRET, draft="true"),
            "blogs/2030-01-01-named.md": post("Zyzzyva", SECRET, date=None),
            "blogs/_drafts/idea.md": post("Zyzzyva"),
            "blogs/old.rst": ":draft: true\n\nZyzzyva\n=======\n",
            "blogs/link.md": "---\ntitle: Zyzzyva\ndate: 2030-01\nlink: https://example.org\n---\n",
        }
    ).build()
    assert (build.warnings, leaks(build), titles(build)) == ([], [], ["Today"])
    assert "blogs/future.md is withheld: it is dated 2024-06-16" in build.log


def test_an_ambiguous_date_that_may_be_to_come_is_not_published(secretive):
    secretive.write({"blogs/a.md": post("Zyzzyva", SECRET, date="03/07/2024")})
    build = secretive.write({"blogs/b.md": post("Past", date="03/05/2024")}).build()
    assert (leaks(build), titles(build)) == ([], ["Today", "Past"])
    assert ["is ambiguous" in warning for warning in build.warnings] == [True, True]
    assert "Zyzzyva" in titles(secretive.build(benchpost_preview=True))


@pytest.mark.parametrize("extensions", [["benchpost"], ["myst_parser", "benchpost.blog.catalogue"]])
def test_withdrawing_a_post_removes_every_trace(secretive, extensions):
    secretive.configure(extensions=extensions, html_baseurl="https://example.org/")
    secretive.write({"blogs/a.md": post("Zyzzyva", SECRET, tags="zyzzyva")})
    assert "searchindex.js" in leaks(secretive.build())
    secretive.write({"blogs/a.md": post("Zyzzyva", SECRET, tags="zyzzyva", draft="true")})
    assert leaks(secretive.build()) == []


def test_a_scheduled_post_appears_when_its_day_comes(secretive, monkeypatch):
    secretive.write({"blogs/next.md": post("Next", date="2024-06-16")}).build()
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(int(NOON) + 12 * 3600))
    assert titles(secretive.build()) == ["Next", "Today"]


def test_a_preview_shows_and_marks_them_and_leaves_nothing_behind(secretive):
    secretive.write(
        {
            "lesson.md": post("Zyzzyva", draft="true", orphan="true"),
            "blogs/draft.md": post("Zyzzyva", SECRET, draft="true", date=None),
            "blogs/future.md": post("Zyzzyva", SECRET, date="2025-01"),
        }
    )
    build = secretive.build(benchpost_preview=True)
    assert build.warnings == []
    assert texts(build.body("blogs/index"), ".bp-badge") == ["Scheduled", "Draft"]
    for page, mark in {"lesson": "Draft", "blogs/draft": "Draft", "blogs/future": "Sch"}.items():
        assert texts(build.body(page), ".bp-notice")[0].startswith(mark)
    assert leaks(secretive.build()) == []


@pytest.mark.parametrize("name", ["blogs/a.md", "lesson.md"])
def test_a_draft_with_unreadable_front_matter_is_withheld_with_a_warning(secretive, name):
    secretive.write({name: "---\ndraft: true\ntitle: a: b\n---\n# Zyzzyva\n"})
    for build in (secretive.build(), secretive.build()):
        [warning] = build.warnings
        assert warning.startswith(f"{name}:3: WARNING: the page is withheld: invalid YAML")
        assert leaks(build) == []


def test_each_post_without_a_usable_date_gives_one_warning_and_comes_last(site):
    build = site.write(
        {
            "blogs/a.md": post("Ambiguous", date="03/05/2024"),
            "blogs/b/10-03-2023/README.md": post("In path", date=None),
            "blogs/c.md": post("Undated", date=None),
            "blogs/c.zh.md": post("中文", date=None),
            "blogs/y.md": post("Older", date="2023-04-20T00:00:00Z"),
            "blogs/z.md": post("Newer", date="2024-01-04"),
            "blogs/2025-10/z.md": post("Month", date=None),
        }
    ).build()
    assert titles(build) == ["Month", "Newer", "Older", "Ambiguous", "In path", "Undated"]
    assert texts(build.body("blogs/index"), "time")[:2] == ["October 2025", "January 4, 2024"]
    ambiguous, in_path, undated = build.warnings
    assert ambiguous.startswith('blogs/a.md:2: WARNING: the date "03/05/2024" is ambiguous; write')
    assert '"10-03-2023" is ambiguous' in in_path
    assert undated.startswith("blogs/c.md:1: WARNING: the post has no date")
    assert site.build().warnings == build.warnings


def test_the_zone_of_the_machine_changes_nothing(site, monkeypatch):
    site.configure(html_baseurl="https://example.org/")
    site.write({"blogs/a.md": post(date="2020-09-09 00:00:00")})
    site.write({"blogs/b.md": post(date="2015-05-28 23:23:39 -05:00")})
    builds = []
    try:
        with monkeypatch.context() as patch:
            for zone in ("EAST-14", "WEST+12"):
                patch.setenv("TZ", zone)
                time.tzset()
                builds.append(site.build(into=zone))
    finally:
        time.tzset()
    assert texts(builds[0].body("blogs/index"), "time") == ["September 9, 2020", "May 28, 2015"]
    assert builds[0].files() == builds[1].files()


def git(folder, *arguments, when="2020-01-01T12:00:00Z"):
    person = {"NAME": "Test", "EMAIL": "test@example.org", "DATE": when}
    settings = {f"GIT_{role}_{k}": v for role in ("AUTHOR", "COMMITTER") for k, v in person.items()}
    settings |= {"GIT_CONFIG_GLOBAL": os.devnull, "PATH": os.environ["PATH"]}
    subprocess.run(["git", *arguments], cwd=folder, env=settings, check=True, capture_output=True)


def commit(site, when):
    git(site.root, "add", "src")
    git(site.root, "commit", "-m", "Change", when=when)


@pytest.fixture
def committed(site):
    git(site.root, "init")
    site.write({"notes/old.md": post("Moved", "Text.\n" * 20, date=None)})
    commit(site, "2021-03-04T23:30:00-08:00")
    site.write({"notes/old.md": None, "blogs/新 名.md": post("New", "Text.\n" * 20, date=None)})
    site.write({"blogs/b.md": post("B", date=None), "blogs/dated.md": post()})
    commit(site, "2022-05-06T00:30:00+09:00")
    site.write({"blogs/b.md": post("Edited", date=None), "blogs/b.ja.md": "# 日本語\n"})
    commit(site, "2023-01-01T00:00:00Z")
    return site


def test_the_commit_that_added_a_post_dates_it(committed, monkeypatch):
    calls, run = [], subprocess.run
    monkeypatch.setattr(subprocess, "run", lambda call, **k: calls.append(call) or run(call, **k))
    build = committed.build()
    assert build.warnings == []
    assert dates(build) == {
        "blogs/新 名": "2021-03-04",
        "blogs/b": "2022-05-06",
        "blogs/b.ja": "2022-05-06",
        "blogs/dated": "2024-01-01",
    }
    assert dates(committed.write({"blogs/c.md": "# C\n"}).build())["blogs/c"] is None
    assert sum("log" in call for call in calls) == 1
    commit(committed, "2023-07-08T00:00:00Z")
    assert texts(committed.build().body("blogs/c"), "time") == ["July 8, 2023"]


def test_a_commit_that_copies_a_blog_in_dates_nothing(committed):
    committed.write({f"blogs/old{n}.md": f"# Old {n}\n" for n in range(2)})
    committed.write({f"blogs/dated{n}.md": post(f"Dated {n}") for n in range(2)})
    commit(committed, "2023-07-08T00:00:00Z")
    build = committed.build()
    assert (dates(build)["blogs/old0"], dates(build)["blogs/b"]) == (None, "2022-05-06")
    assert ["of 2023-07-08, added 4 posts at once" in one for one in build.warnings] == [True, True]


@pytest.mark.parametrize(
    ("path", "is_trusted"),
    [
        ("blogs/2021/a.md", False),
        ("blogs/a/03-05-2023/README.md", False),
        ("blogs/2021-roadmap.md", False),
        ("blogs/2024/a.md", True),
        ("blogs/2023-in-review.md", True),
        ("blogs/2025-roadmap.md", True),
        ("blogs/since-2015.md", True),
        ("blogs/2048/tokens.md", True),
    ],
)
def test_a_commit_must_agree_with_the_year_in_the_path(path, is_trusted):
    found = commit_dates(History({path: "2024-06-01T10:00:00+02:00"}), [path, "uncommitted.md"])
    assert {name: not one.doubt for name, one in found.items()} == {path: is_trusted}


def test_a_shallow_clone_dates_nothing(committed):
    git(committed.root, "clone", "--depth", "1", committed.root.as_uri(), "clone")
    committed.src = committed.root / "clone/src"
    build = committed.build()
    assert dates(build)["blogs/b"] is None
    assert ["git fetch --unshallow" in warning for warning in build.warnings] == [True, True]
