"""When each page was first committed, and whether that is when it came out."""

from __future__ import annotations

import json
import os
import re
import subprocess
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from benchpost.util.files import write_atomically

if TYPE_CHECKING:
    from collections.abc import Iterable
    from pathlib import Path

# The user's own git settings must not change what is printed.
_LOG = (
    *("-c", "log.follow=false", "-c", "diff.relative=false", "log", "--no-show-signature"),
    *("--root", "--reverse", "--topo-order", "--diff-filter=AR", "--name-status", "-z"),
    "--format=%x01%aI",
)

MAX_POSTS_IN_A_COMMIT = 3

# A folder of its own, or the end of a date that is otherwise ambiguous.
_YEAR_OF_POST = re.compile(
    r"(?<![^/])((?:19|20)\d\d)/|(?<!\d)\d\d?[-._]\d\d?[-._]((?:19|20)\d\d)(?!\d)"
)
# "2025-roadmap" and "2024-in-review" may come out in the year before or after.
_YEAR_OF_SUBJECT = re.compile(r"(?<![^/])((?:19|20)\d\d)[-_]")


@dataclass(frozen=True)
class CommitDate:
    """When a post was first committed."""

    date: str
    """In ISO form, with the time and the author's zone."""
    doubt: str = ""
    """Why the post probably came out at another time, as a clause; "" if the date is trusted."""


@dataclass(frozen=True)
class History:
    added: dict[str, str] = field(default_factory=dict)
    """ISO dates, in the author's zone, by path from the source folder."""
    is_shallow: bool = False


def commit_dates(history: History, posts: Iterable[str]) -> dict[str, CommitDate]:
    """The date that git gives each committed post, and any reason to distrust it.

    ``posts`` are the paths of all posts, dated or not, but not of their translations.
    """
    added = {path: history.added[path] for path in posts if path in history.added}
    together = Counter(added.values())
    return {
        path: CommitDate(when, _doubt(path, when, together[when])) for path, when in added.items()
    }


def _doubt(path: str, when: str, posts_in_commit: int) -> str:
    commit, moment = f"its first commit, of {when[:10]},", datetime.fromisoformat(when)
    if posts_in_commit > MAX_POSTS_IN_A_COMMIT:
        return f"{commit} added {posts_in_commit} posts at once"
    for pattern, days in ((_YEAR_OF_POST, 31), (_YEAR_OF_SUBJECT, 366)):
        years = [int(match[match.lastindex or 0]) for match in pattern.finditer(path)]
        # A later one is no year, but a size such as 2048.
        years = [year for year in years if year <= moment.year + 1]
        first, last = ((moment + timedelta(days=sign * days)).year for sign in (-1, 1))
        if years and not any(first <= year <= last for year in years):
            return f"{commit} contradicts the year {years[-1]} in its path"
    return ""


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
