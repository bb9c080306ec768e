import os
import subprocess

import pytest
from click.testing import CliRunner

from benchpost.cli import main
from tests.importer.sources import write

SITE = {
    "docs/conf.py": "project = 'Test'\nextensions = ['benchpost']\n",
    "docs/index.md": "# Home\n\n```{literalinclude} ../example.py\n```\n",
    "docs/blogs/post.md": "# A post that git dates\n",
    "example.py": "speed = 1\n",
}


def git(folder, *arguments):
    when = "2020-02-03T12:00:00+00:00"
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    variables = {**os.environ, "GIT_AUTHOR_DATE": when, "GIT_CONFIG_GLOBAL": os.devnull}
    command = ["git", *identity, "-c", "protocol.file.allow=always", *map(str, arguments)]
    subprocess.run(command, cwd=folder, env=variables, check=True, capture_output=True)


def commit(folder, files):
    git(write(folder, files), "init")
    git(folder, "add", "--all")
    git(folder, "commit", "--message", "Write")
    return folder


@pytest.fixture
def repository(tmp_path, monkeypatch):
    monkeypatch.chdir(folder := commit(tmp_path / "repository", SITE))
    return folder


def diff(*arguments):
    return CliRunner().invoke(main, ["diff", *arguments], catch_exceptions=False)


def snapshot(root):
    return {path: path.is_file() and path.read_bytes() for path in root.rglob("*")}


@pytest.mark.e2e
def test_a_revision_is_built_with_its_history_and_nothing_is_touched(repository, monkeypatch):
    write(repository, {"example.py": "speed = 2\n", "docs/_build/html/kept.html": ""})
    monkeypatch.setenv("GIT_INDEX_FILE", str(repository / ".git/index"))  # As in a hook.
    before = snapshot(repository)
    result = diff("HEAD", "docs")
    assert result.exit_code == 1
    assert result.stdout.splitlines()[2:] == ['docs/index.md:1: changed: "speed = 1" → "speed = 2"']
    assert snapshot(repository) == before


@pytest.mark.e2e
def test_a_shallow_clone_with_a_submodule(repository, tmp_path, monkeypatch):
    git(repository, "submodule", "add", commit(tmp_path / "data", {"a.txt": "Data"}), "data")
    commit(repository, {"docs/index.md": "# Home\n\n```{include} ../data/a.txt\n```\n"})
    git(tmp_path, "clone", "--depth=1", "--recurse-submodules", repository.as_uri(), "clone")
    monkeypatch.chdir(tmp_path / "clone/docs")
    result = diff("origin/HEAD")
    assert (result.exit_code, result.stdout) == (0, "Nothing changes for readers.\n")


@pytest.mark.e2e
def test_a_version_that_cannot_be_built_is_trouble(repository):
    commit(repository, {"docs/conf.py": "raise ValueError('broken')"})
    result = diff("HEAD", "docs")
    assert result.exit_code == 2
    assert f"{repository}/docs/conf.py:1" in result.stderr
    assert "broken" in result.stderr


@pytest.mark.parametrize(
    ("old", "message"),
    [
        ("nowhere", "is no folder, and no revision"),
        ("both", "Write ./both or both~0"),
        ("./both", "the folder has no HTML"),
        ("HEAD^", "has no conf.py"),
    ],
)
def test_a_wrong_old_version_is_trouble(repository, old, message):
    commit(repository, {"new/conf.py": "", "both/a.txt": ""})
    git(repository, "branch", "both")
    result = diff(old, "new")
    assert result.exit_code == 2
    assert message in result.stderr
