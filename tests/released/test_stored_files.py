"""Files that a release stored open whole. Never change these to make a test pass:

- ``news.yml``, ``authors.yml``, ``README.md`` and ``check-baseline.json`` in ``site/`` are those
  of commit 8987a1d, which wrote the last two.
- ``benchpost-files`` is the ``.benchpost-files`` that commit d703b2b wrote for ``site/`` with one
  more post, "café withdrawn".

The other files of ``site/`` are only what those refer to.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from benchpost.news.gather import news
from tests.sites import Site

HERE = Path(__file__).parent


def released_site(root):
    site = Site(root)
    shutil.copytree(HERE / "site", site.src, dirs_exist_ok=True)
    return site


def run(*arguments):
    command = [sys.executable, "-m", "benchpost", *arguments]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    return result


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    build = released_site(tmp_path_factory.mktemp("released")).build()
    assert build.warnings == []
    return build


def test_news_yml(build):
    shown = build.body().select(".bp-news li > p")
    assert [" ".join(line.get_text().split()) for line in shown] == [
        "October 6, 2025 Core binding Pinned",
        "September 2025 We held a meetup; the slides are up Pinned",
        "February 2025 A talk",
        "March 1, 2024 From Jekyll",
        "September 10, 2020 Version 1 is out",
        "Getting started",
        "A bare item",
    ]
    links = [[link["href"] for link in line.select("a")] for line in shown]
    assert links[1] == ["https://example.org/m", "tutorials/start.html"]
    assert links[4:] == [["https://example.org/v1"], ["tutorials/start.html"], []]
    oldest = news(build.app.env).entries[-1]
    assert oldest.tags == ("release",)
    assert [author.name for author in oldest.authors] == ["The maintainers"]


def test_authors_yml(build):
    post = build.body("blogs/binding/README")
    for words in ("The maintainers", "The reviewers", "Example Lab", "Example University"):
        assert words in post.get_text()
    assert build.body("blogs/authors/maintainers").select("a[href='https://example.org/team']")


def test_readme_markers(tmp_path):
    assert "up to date" in run("news", "sync", released_site(tmp_path).src, "--check").stdout


def test_check_baseline(tmp_path):
    summary = run("check", released_site(tmp_path).src).stderr
    assert summary.startswith("No new problems; 2 known")
    assert "fixed" not in summary


def test_list_of_output_files(tmp_path):
    out, old = tmp_path / "build/html", b"from the release"
    names = list(map(json.loads, (HERE / "benchpost-files").read_bytes().splitlines()))
    assert "blogs/2023-05-06-café withdrawn.html" in names
    for name in (*names, "CNAME"):
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (out / name).write_bytes(old)
    shutil.copy(HERE / "benchpost-files", out / ".benchpost-files")

    build = released_site(tmp_path).build()
    assert [name for name, content in build.files().items() if content == old] == ["CNAME"]
    assert not [name for name in build.files() if "withdrawn" in name]
    assert not [warning for warning in build.warnings if "benchpost.output" in warning]
