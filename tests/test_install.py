"""Benchpost as users get it: installed, and run far from this checkout.

Only Benchpost is installed, with no index. Its dependencies are those of the running Python.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.sites import ROOT

pytestmark = [
    pytest.mark.e2e,
    pytest.mark.skipif(os.name == "nt", reason="runs make and bin/python"),
]


def run(*command, cwd):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """What a package is built from, with changes that are not yet committed here."""
    folder = tmp_path_factory.mktemp("repository")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    shutil.copytree(ROOT / "_ext", folder / "_ext", ignore=shutil.ignore_patterns("__pycache__"))
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Start"]):
        run(*git, *arguments, cwd=folder)
    return folder


def from_wheel(repository, tmp_path):
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=repository)
    [wheel] = tmp_path.glob("*.whl")
    return wheel, wheel.as_uri()


def from_git(repository, tmp_path):
    commit = run("git", "rev-parse", "HEAD", cwd=repository).strip()
    return f"git+{repository.as_uri()}", f"git+file://localhost{repository}@{commit}"


def install(requirement, folder):
    venv.create(folder, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
    # The .pth files of a folder named here are not read, so the editable Benchpost stays out.
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    options = ["--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed"]
    run(folder / "bin/python", "-m", "pip", "install", *options, requirement, cwd=folder)
    return packages


@pytest.mark.parametrize("source", [from_wheel, from_git])
def test_init_new_and_build(source, repository, tmp_path):
    requirement, origin = source(repository, tmp_path)
    environment, site = tmp_path / "env", tmp_path / "my site"
    packages = install(requirement, environment)
    where = "import benchpost; print(benchpost.__path__[0])"
    package = Path(run(environment / "bin/python", "-c", where, cwd=tmp_path).strip())
    assert package == packages / "benchpost"
    assert files_of(package) == files_of(repository / "_ext/benchpost")

    run(environment / "bin/benchpost", "init", site.name, cwd=tmp_path)
    assert f"\nbenchpost[cjk] @ {origin}\n" in (site / "requirements.txt").read_text()
    run(environment / "bin/benchpost", "new", "post", "Hello there", cwd=site)
    (environment / ".installed").touch()  # Or make would install from an index.
    run("make", "html", f"VENV={environment}", "FLAGS=--strict", cwd=site)
    assert "blogs/hello-there.html" in (site / "_build/html/index.html").read_text("utf-8")


def files_of(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc")
    return {path.relative_to(folder) for path in paths}
