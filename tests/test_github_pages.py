"""Replay the workflow of ``init --github`` in a fresh clone. Its actions do not run."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.importer.sources import page, write
from tests.sites import CORPUS, needs_corpus
from tests.test_readthedocs import GIT, shell

pytestmark = [
    pytest.mark.e2e,
    pytest.mark.skipif(os.name == "nt", reason="the commands are for a POSIX shell"),
]

WORKFLOW = ".github/workflows/site.yml"
COMMIT = f"git add --all && {GIT} commit --quiet --message Change"
OLD_SITE = {
    "_config.yml": "title: Notes\nurl: https://example.org",
    "index.md": page("A [known fault](gone.md).", title="Home"),
}


def go_live(tmp_path, old, folder):
    """Import a site into a folder of a new repository, add the workflow, and commit."""
    repository = tmp_path / "repository"
    site = shlex.quote(str(repository / folder))
    shell(f"benchpost import {shlex.quote(str(old))} {site}", tmp_path)
    shell(f"git init --quiet && benchpost init --github {site} && {COMMIT}", repository)
    return repository


def replay(repository, *names):
    """Run the steps whose names start so. Returns the result, the summary and the upload."""
    checkout, summary = repository.with_name("checkout"), repository.with_name("summary.md")
    shell(f"rm -rf checkout && git clone --quiet {repository.name} checkout", repository.parent)
    summary.write_text("")
    workflow = yaml.safe_load((checkout / WORKFLOW).read_text("utf-8"))
    steps = workflow["jobs"]["build"]["steps"]
    commands = [step["run"] for step in steps if step.get("name", "").startswith(names)]
    assert len(commands) == len(names)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    variables = os.environ | workflow["env"] | {"PATH": path, "GITHUB_STEP_SUMMARY": str(summary)}
    done = subprocess.run(
        ["bash", "-e", "-c", "\n".join(commands)],
        cwd=checkout,
        env=variables,
        capture_output=True,
        text=True,
    )
    [upload] = (step["with"]["path"] for step in steps if "upload" in step.get("uses", ""))
    return done, summary.read_text("utf-8"), checkout / upload


def assert_only_new_problems_fail(repository, folder):
    done, _, upload = replay(repository, "Check", "Build")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "WARNING" in done.stderr
    assert (upload / "index.html").is_file()
    with (repository / folder / "index.md").open("a") as home:
        home.write("\nA [new fault](lost.md).\n")
    shell(COMMIT, repository)
    done, _, upload = replay(repository, "Check", "Build")
    assert (done.returncode, upload.exists()) == (1, False)
    [annotation] = (line for line in done.stdout.splitlines() if line.startswith("::error"))
    assert f"file={Path(folder, 'index.md')}," in annotation
    assert "lost.md" in annotation


@pytest.mark.parametrize("folder", [".", "my docs"])
def test_known_problems_pass_and_a_new_one_fails(tmp_path, folder):
    repository = go_live(tmp_path, write(tmp_path / "old", OLD_SITE), folder)
    shell(f"check-jsonschema --builtin-schema vendor.github-workflows {WORKFLOW}", repository)
    assert_only_new_problems_fail(repository, folder)


@needs_corpus
def test_the_imported_corpus_passes_its_first_deploy(tmp_path):
    assert_only_new_problems_fail(go_live(tmp_path, CORPUS, "."), ".")


def test_only_the_deploy_may_write(tmp_path):
    shell("benchpost init --github .", tmp_path)
    workflow = yaml.safe_load((tmp_path / WORKFLOW).read_text("utf-8"))
    assert workflow["permissions"] == {"contents": "read"}
    assert "permissions" not in workflow["jobs"]["build"]
    assert workflow["jobs"]["deploy"]["if"] == "github.event_name != 'pull_request'"


def test_the_pull_request_that_adds_the_site_passes(tmp_path):
    repository = write(tmp_path / "repository", {"README.md": "# Project"})
    shell(f"git init --quiet && {COMMIT} && benchpost init --github docs && {COMMIT}", repository)
    done, summary, _ = replay(repository, "Show")
    assert (done.returncode, summary) == (0, "This pull request adds the site.\n")


@pytest.mark.parametrize("folder", [".", "my docs"])
def test_a_difference_is_summarised_and_only_trouble_fails(tmp_path, folder):
    repository = go_live(tmp_path, write(tmp_path / "old", OLD_SITE), folder)
    write(repository / folder, {"index.md": "# Home\n\nAnother sentence altogether."})
    shell(COMMIT, repository)
    done, summary, _ = replay(repository, "Show")
    assert done.returncode == 0, done.stderr
    assert "index" in summary
    write(repository / folder, {"conf.py": "raise ValueError"})
    shell(COMMIT, repository)
    assert replay(repository, "Show")[0].returncode != 0
