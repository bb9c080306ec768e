"""Build the two versions of a site in a scratch folder, leaving the repository as it is."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from pathlib import Path

from benchpost.diff.compare import Version
from benchpost.diff.sites import BuiltSite

_MAX_ERROR_LINES = 3
# Git sets these for a hook, and they would lead each command back to the user's repository.
_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")


class BuildError(Exception):
    """A version cannot be exported or built. The message says why."""


def find_commit(source: Path, revision: str) -> str:
    """The commit that a revision names in the repository around a folder, or ""."""
    try:
        return _git(source, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
    except BuildError:
        return ""


def build(source: Path, scratch: Path, name: str = "the site") -> Version:
    """Build in a process of its own, since two versions may have modules of the same name."""
    command = [
        sys.executable,
        "-P",
        "-B",
        "-m",
        "benchpost",
        "build",
        str(source),
        f"--into={scratch}",
    ]
    done = subprocess.run(command, capture_output=True, env=_environment(), check=False)
    if done.returncode:
        lines = done.stderr.decode(errors="replace").splitlines()[-_MAX_ERROR_LINES:]
        raise BuildError("\n".join([f"{name} cannot be built:", *lines]))
    return Version(BuiltSite(scratch / "html"), source)


def build_commit(source: Path, commit: str, scratch: Path) -> Version:
    """Build a site as it was. Its whole repository is exported, as pages may read any of it."""
    top = Path(_git(source, "rev-parse", "--show-toplevel"))
    export = scratch / top.name
    _export(top, commit, export)
    old_source = export / _git(source, "rev-parse", "--show-prefix")
    if not (old_source / "conf.py").is_file():
        remedy = "name a later revision, or a folder with the HTML of that time"
        raise BuildError(f"{commit[:10]} has no conf.py in {source}; {remedy}")
    try:
        built = build(old_source, scratch / ".build", f"the site at {commit[:10]}")
    except BuildError as error:
        raise BuildError(str(error).replace(str(export), str(top))) from None
    return Version(built.site, old_source, shown_as=source)


def _export(repository: Path, commit: str, folder: Path) -> None:
    """Make a repository that borrows the other's objects, so that posts keep their dates."""
    store = repository / _git(repository, "rev-parse", "--git-common-dir")
    object_format = _git(repository, "rev-parse", "--show-object-format")
    folder.mkdir(parents=True, exist_ok=True)
    _git(folder, "init", "--quiet", "--template=", f"--object-format={object_format}")
    (folder / ".git/objects/info/alternates").write_bytes(os.fsencode(store / "objects"))
    if (store / "shallow").is_file():
        shutil.copyfile(store / "shallow", folder / ".git/shallow")
    _git(folder, "update-ref", "--no-deref", "HEAD", commit)
    _git(folder, "-c", f"lfs.storage={store / 'lfs'}", "read-tree", "-u", "--reset", "HEAD")
    for entry in _git(folder, "ls-files", "--stage", "-z").split("\0"):
        if entry.startswith("160000 "):  # A submodule.
            facts, _, path = entry.partition("\t")
            if (repository / path / ".git").exists():
                _export(repository / path, facts.split()[1], folder / path)


def _environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES}


def _git(folder: Path, *arguments: str) -> str:
    try:
        done = subprocess.run(
            ["git", *arguments], cwd=folder, env=_environment(), capture_output=True, check=False
        )
    except OSError as error:
        raise BuildError(f"git cannot be run: {error.strerror}") from error
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise BuildError(f"git cannot export the revision ({reason}); fetch all of its files")
    return os.fsdecode(done.stdout).removesuffix("\n")
