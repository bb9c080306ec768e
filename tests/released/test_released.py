"""A site written for release 8987a1d keeps working. Never change ``site/`` to make these pass.

That release wrote the README's news and ``check-baseline.json``, and gave ``surface.json``.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.released.surface import surface

HERE = Path(__file__).parent


def run(*arguments):
    command = [sys.executable, "-m", "benchpost", *arguments]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    return result


@pytest.fixture
def source(tmp_path):
    return shutil.copytree(HERE / "site", tmp_path / "site")


def test_it_builds_without_warnings_and_keeps_its_urls_anchors_and_feed_ids(source):
    assert run("build", source, "--strict").stderr == ""
    today = surface(source / "_build/html")
    released = json.loads((HERE / "surface.json").read_bytes())
    assert released.keys() - today.keys() == set()
    lost = {path: set(names) - set(today[path]) for path, names in released.items()}
    assert {path: names for path, names in lost.items() if names} == {}
    assert "blogs/unfinished.html" not in today
    assert "up to date" in run("news", "sync", source, "--check").stdout


def test_its_baseline_still_excuses_the_known_problems(source):
    summary = run("check", source).stderr
    assert summary.startswith("No new problems")
    assert "fixed" not in summary
