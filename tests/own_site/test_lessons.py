"""Follow the lessons in an empty folder, with the commands and files that their pages show.

A ``sh`` block is run, and a ``text`` block is output that it must print, with … for anything.
"""

import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
import yaml
from bs4 import BeautifulSoup
from pypdf import PdfReader

from tests.own_site.articles import blocks, source
from tests.sites import ROOT

pytestmark = [
    pytest.mark.e2e,
    pytest.mark.skipif(os.name == "nt", reason="the lessons use a POSIX shell"),
]

LESSONS = "tutorials/benchpost"
# The first runs until it is stopped, and the second needs a host.
NOT_RUN = ("benchpost serve", "git remote add")


class Reader:
    """Someone at a terminal, whose folder and PATH last from one command to the next."""

    def __init__(self, folder, **variables):
        self.folder = folder
        self.output = ""
        self.variables = {
            **os.environ,
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "GIT_CONFIG_GLOBAL": os.devnull,
            **{f"GIT_{who}_NAME": "Test" for who in ("AUTHOR", "COMMITTER")},
            **{f"GIT_{who}_EMAIL": "test@example.org" for who in ("AUTHOR", "COMMITTER")},
            **variables,
        }

    def run(self, commands, status=0):
        done = subprocess.run(
            ["sh", "-ec", f'{commands}\nprintf "\\0%s\\0%s" "$PWD" "$PATH"'],
            cwd=self.folder,
            env=self.variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        assert done.returncode == status, f"{commands}\n{done.stdout}"
        self.output, *state = done.stdout.split("\0")
        if state:
            self.folder, self.variables["PATH"] = Path(state[0]), state[1]

    def follow(self, lesson):
        for block in blocks(f"{LESSONS}/{lesson}"):
            if block.path:
                (self.folder / block.path).parent.mkdir(parents=True, exist_ok=True)
                (self.folder / block.path).write_text(block.text, "utf-8")
            elif block.language == "text":
                for line in block.text.splitlines():
                    pattern = ".*".join(map(re.escape, line.split("…")))
                    assert re.search(f"^{pattern}$", self.output, re.MULTILINE), self.output
            elif block.language != "{mermaid}" and not block.text.startswith(NOT_RUN):
                assert block.language == "sh", f"a reader would not know what to do with {block}"
                self.run(block.text, block.status)

    def page(self, name):
        return BeautifulSoup((self.folder / "_build/html" / name).read_bytes(), "html.parser")


def printed(path):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())


def offline_pip(folder):
    """Variables under which pip needs no index, as it finds all but Benchpost installed."""
    folder.mkdir()
    for path in Path(sysconfig.get_path("purelib")).iterdir():
        if not re.search(r"benchpost|^pip\b", path.name):
            (folder / path.name).symlink_to(path)
    return {
        "PYTHONPATH": str(folder),
        "PIP_NO_INDEX": "1",
        "PIP_NO_BUILD_ISOLATION": "0",  # pip reads this one backwards.
    }


def test_first_site(tmp_path):
    copy = tmp_path / "benchpost"
    shutil.copytree(ROOT / "_ext", copy / "_ext", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, copy)
    reader = Reader(tmp_path, **offline_pip(tmp_path / "dependencies"))
    reader.follow("first-site")
    assert reader.page("index.html").select("a[href='blogs/hello-readers.html']")
    assert "Hello, readers" in reader.page("blogs/tags/release.html").get_text()

    # The host has the repository, and neither the copy of Benchpost nor its installation.
    shutil.rmtree(copy)
    reader.run("pip uninstall --yes benchpost; git clone . ../host; cd ../host")
    assert (reader.folder / ".readthedocs.yaml").is_file()
    workflow = reader.folder / ".github/workflows/site.yml"
    reader.run(f"check-jsonschema --builtin-schema vendor.github-workflows '{workflow}'")
    workflow = yaml.safe_load(workflow.read_text())
    steps = workflow["jobs"]["build"]["steps"]
    [book] = (block.text for block in blocks("docs/publishing") if "book.pdf" in block.text)
    reader.variables |= workflow["env"]
    for step in (*steps, *yaml.safe_load(book)):
        if "run" in step and "if" not in step:
            reader.run(step["run"])
    [uploaded] = (reader.folder / s["with"]["path"] for s in steps if "upload" in s.get("uses", ""))
    assert "Our notes have a new home" in printed(uploaded / "book.pdf")
    feed = (uploaded / "blogs/atom.xml").read_text("utf-8")
    assert "https://example.github.io/my-site/blogs/hello-readers.html" in feed


@pytest.mark.skipif(not shutil.which("hyperfine"), reason="install hyperfine to run this lesson")
def test_benchmark_post(tmp_path):
    reader = Reader(tmp_path)
    reader.follow("benchmark-post")
    results = json.loads((reader.folder / "blogs/gzip.json").read_text())["results"]
    means = {each["parameters"]["level"]: statistics.mean(each["times"]) for each in results}
    speedup = f"{means['6'] / means['1']:.2f}×"

    post = reader.page("blogs/gzip.html")
    assert speedup in post.select_one(".bp-benchmark-table").get_text()
    assert post.select(".bp-chart img")
    for page in (post, reader.page("blogs/index.html")):
        assert f"Level 1 runs at {speedup}" in page.select_one("[role=main]").get_text()
    [paper] = (reader.folder / "_build/pdf/pages").rglob("*.pdf")
    assert speedup in printed(paper)
    assert "100,000 numbers" in printed(paper)


def test_trade_off(tmp_path):
    reader = Reader(tmp_path)
    reader.follow("trade-off")
    post = reader.page("blogs/codecs.html")
    tips = [title.text for title in post.select(".bp-wide .bp-point title")]
    size = (reader.folder / "blogs/runs/bz2_9.csv").read_text().split(",")[-1].strip()
    assert len(tips) == len(post.select("tbody tr")) == 12
    assert any(tip.startswith("bz2, Level 9") and f": {size}" in tip for tip in tips)
    [paper] = (reader.folder / "_build/pdf/pages").rglob("*.pdf")
    assert all(text in printed(paper) for text in ("Size against time", "Pareto frontier", size))


@pytest.mark.parametrize("lesson", ["benchmark-post", "trade-off"])
def test_the_result_that_a_lesson_shows_is_that_of_its_listing(lesson):
    page = f"{LESSONS}/{lesson}"
    [listing] = (block.text for block in blocks(page) if (block.path or "").endswith(".md"))
    shown = source(page).replace(listing, "").replace(f"{lesson}/", "").replace("\n> ", "\n")
    assert listing[listing.index(":::{benchmark}") :] in shown


def test_review_a_rerun(tmp_path):
    reader = Reader(tmp_path)
    reader.follow("review-a-rerun")
    assert "The cache no longer matters" in reader.output


def test_move_from_jekyll(tmp_path):
    reader = Reader(tmp_path)
    reader.follow("move-from-jekyll")
    assert "No problems" in reader.output, "the lesson ends by checking the old addresses"
    post = reader.page("blogs/2021-03-04-cache.html")
    assert "Fastlib now keeps its results" in post.get_text()
    assert "off by default" in post.select_one(".admonition.warning").get_text()
    assert json.loads(post.select_one(".highlight-json pre").get_text())["size"] == 512
    assert "A new cache" in reader.page("blogs/tags/release.html").get_text()

    *_, search = blocks(f"{LESSONS}/move-from-jekyll")
    reader.run(f"echo /2021/03/04/gone/ >> old-paths.txt\n{search.text.strip()} || true")
    assert "no longer serves /2021/03/04/gone/" in reader.output
