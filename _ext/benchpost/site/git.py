"""When each page was first committed."""

from __future__ import annotations

import json
import os
import subprocess
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from benchpost.base.files import write_atomically

if TYPE_CHECKING:
    from collections.abc import Iterable
    from pathlib import Path

# The user's own git settings must not change what is printed.
_LOG = (
    *("-c", "log.follow=false", "-c", "diff.relative=false", "log", "--no-show-signature"),
    *("--root", "--reverse", "--topo-order", "--diff-filter=AR", "--name-status", "-z"),
    "--format=%x01%aI",
)


@dataclass(frozen=True)
class History:
    added: dict[str, str] = field(default_factory=dict)
    """ISO dates, in the author's zone, by path from the source folder."""
    is_shallow: bool = False


def read_history(folder: Path, suffixes: Iterable[str], cache: Path) -> History:
    """Read the log once for all pages, following renames, and keep it until the next commit."""
    state = _git(folder, "rev-parse", "--is-shallow-repository", "--show-prefix", "HEAD")
    if state is None:
        return History()
    shallow, prefix, *_ = state.split("\n")
    if shallow == "true":
        return History(is_shallow=True)  # Its first commit seems to add every file.
    patterns = [f":(top)*{suffix}" for suffix in sorted(suffixes)]
    key = [state, *patterns]
    with suppress(OSError, ValueError, KeyError, TypeError):
        kept = json.loads(cache.read_bytes())
        if kept["key"] == key:
            return History(dict(kept["added"]))
    # A partial clone lacks the content by which a file that was also edited is followed.
    log = _git(folder, *_LOG, "-M", "--", *patterns) or _git(
        folder, *_LOG, "-M100%", "--", *patterns
    )
    dates = _first_commits(log or "")
    added = {path.removeprefix(prefix): dates[path] for path in dates if path.startswith(prefix)}
    write_atomically(cache, json.dumps({"key": key, "added": added}).encode())
    return History(added)


def _first_commits(log: str) -> dict[str, str]:
    added: dict[str, str] = {}
    when = ""
    words = iter(log.split("\0"))
    for word in words:
        status = word.strip()
        if status.startswith("\x01"):
            when = status[1:]
        elif status == "A":
            added.setdefault(next(words), when)
        elif status.startswith("R"):
            old, new = next(words), next(words)
            added[new] = added.pop(old, when)
    return added


def _git(folder: Path, *arguments: str) -> str | None:
    environment = {**os.environ, "GIT_NO_LAZY_FETCH": "1"}
    try:
        done = subprocess.run(
            ["git", *arguments], cwd=folder, env=environment, capture_output=True, check=True
        )
    except (OSError, subprocess.CalledProcessError):
        return None
    return os.fsdecode(done.stdout)
