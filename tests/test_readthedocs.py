"""A replay of what Read the Docs does with our file and with the one from ``benchpost init``.

It is no run on the service. The running Python stands in for the environment that it installs.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

import pytest
import yaml
from bs4 import BeautifulSoup
from pypdf import PdfReader

from tests.sites import ROOT

pytestmark = [
    pytest.mark.e2e,
    pytest.mark.skipif(os.name == "nt", reason="the commands are for a POSIX shell"),
]

ADDRESS = "https://demo.example.org/en/stable/"
GIT = "git -c user.name=Test -c user.email=test@example.org -c commit.gpgsign=false"


def shell(command, cwd, **variables):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, **variables}
    done = subprocess.run(
        command, shell=True, cwd=cwd, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
    return done.stdout


def replay(repository):
    """Build a shallow clone, and return the output folder."""
    checkout = repository.with_name("checkout")
    shell(f"git clone --depth 1 {repository.as_uri()} checkout", repository.parent)
    assert (checkout / ".git/shallow").exists()
    shell(
        "python -m check_jsonschema --builtin-schema vendor.readthedocs .readthedocs.yaml", checkout
    )
    config = yaml.safe_load((checkout / ".readthedocs.yaml").read_text("utf-8"))
    output = checkout / "_readthedocs"
    variables = {
        "READTHEDOCS": "True",
        "READTHEDOCS_PROJECT": "demo",
        "READTHEDOCS_LANGUAGE": "en",
        "READTHEDOCS_VERSION": "stable",
        "READTHEDOCS_CANONICAL_URL": ADDRESS,
        "READTHEDOCS_OUTPUT": f"{output}/",
    }
    jobs = config["build"]["jobs"]
    assert (set(jobs), set(jobs["build"])) == ({"post_checkout", "build"}, {"pdf"})
    assert config["formats"] == ["pdf"]
    for command in jobs["post_checkout"]:
        shell(command, checkout, **variables)
    [step] = config["python"]["install"]
    assert (checkout / step["requirements"]).is_file()
    strict = "-W --keep-going" if config["sphinx"].get("fail_on_warning") else ""
    html = f"python -m sphinx -T {strict} -b html -d _build/doctrees -D language=en"
    source = (checkout / config["sphinx"]["configuration"]).parent
    shell(f"{html} . $READTHEDOCS_OUTPUT/html", source, **variables)
    for command in jobs["build"]["pdf"]:
        shell(command, checkout, **variables)
    assert not (checkout / "_build/html").exists()
    assert [path.name for path in (output / "pdf").iterdir()] == ["demo.pdf"]
    return output


def assert_served_under_the_prefix(folder):
    for page in folder.rglob("*.html"):
        address = ADDRESS + page.relative_to(folder).as_posix()
        for tag in BeautifulSoup(page.read_bytes(), "html.parser").select("[href], [src]"):
            url = urljoin(address, tag.get("href") or tag.get("src") or "")
            is_loaded = tag.has_attr("src") or "stylesheet" in tag.get("rel", [])
            if is_loaded or urlsplit(url).hostname == urlsplit(ADDRESS).hostname:
                assert url.startswith(ADDRESS), f"{url} in {address}"
                name = unquote(urlsplit(url).path).removeprefix("/en/stable/")
                assert (folder / name).exists(), f"{url} in {address}"


def text_of(pdf):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(pdf).pages).split())


@pytest.mark.parametrize("folder", [".", "web site"])
def test_a_new_site(tmp_path, folder):
    repository = tmp_path / "repository"
    shell("git init repository", tmp_path)
    shell(f"python -m benchpost init '{folder}'", repository)
    (repository / folder / ".readthedocs.yaml").rename(repository / ".readthedocs.yaml")
    (repository / folder / "blogs/old.md").write_text("# An old post\n\nIt has no date.\n")
    shell(f"git add . && {GIT} commit -m Start --date 2021-03-04T12:00Z", repository)
    shell(f"{GIT} commit -m Later --allow-empty", repository)
    output = replay(repository)
    assert_served_under_the_prefix(output / "html")
    assert "2021-03-04" in (output / "html/blogs/old.html").read_text("utf-8")
    assert f"{ADDRESS}blogs/old.html" in (output / "html/blogs/atom.xml").read_text("utf-8")
    text = text_of(output / "pdf/demo.pdf")
    for words in ("Getting started", "An old post", "No cache", "Markdown pages"):
        assert words in text  # The last is in a diagram.


def test_our_own_site(tmp_path):
    repository = tmp_path / "repository"
    not_the_site = shutil.ignore_patterns(".git", ".venv", "_build", "__pycache__", ".*_cache")
    shutil.copytree(ROOT, repository, ignore=not_the_site)
    shell(f"git init && git add . && {GIT} commit -m Start", repository)
    shell(f"{GIT} commit -m Later --allow-empty", repository)
    output = replay(repository)
    assert_served_under_the_prefix(output / "html")
    assert "Benchpost" in text_of(output / "pdf/demo.pdf")
