"""Date each page by the commit that published it, and tell whether that date can be trusted."""

from __future__ import annotations

import io
import json
import os
import re
import subprocess
from collections import Counter, defaultdict, deque
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, NamedTuple

from benchpost import __version__
from benchpost.site.drafts import is_draft_file
from benchpost.util.files import decode, write_atomically

if TYPE_CHECKING:
    from collections.abc import Iterable
    from pathlib import Path

# The user's own git settings must not change what is printed.
_LOG = (
    *("-c", "log.follow=false", "-c", "diff.relative=false", "log", "--no-show-signature"),
    *("--root", "--reverse", "--topo-order", "--diff-filter=AMR", "--raw", "--no-abbrev", "-z"),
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
    """When a post was first committed as no draft."""

    date: str
    """In ISO form, with the time and the author's zone."""
    doubt: str = ""
    """Why the post probably came out at another time, as a clause; "" if the date is trusted."""


@dataclass(frozen=True)
class History:
    added: dict[str, str] = field(default_factory=dict)
    """ISO dates, in the author's zone, by path from the source folder."""
    is_shallow: bool = False


class _Version(NamedTuple):
    date: str
    path: str
    blob: str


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
    answer = _git(folder, "rev-parse", "--is-shallow-repository", "--show-prefix", "HEAD")
    if answer is None:
        return History()
    state = os.fsdecode(answer)
    shallow, prefix, *_ = state.split("\n")
    if shallow == "true":
        return History(is_shallow=True)  # Its first commit seems to add every file.
    patterns = [f":(top)*{suffix}" for suffix in sorted(suffixes)]
    key = [__version__, state, *patterns]
    with suppress(OSError, ValueError, KeyError, TypeError):
        kept = json.loads(cache.read_bytes())
        if kept["key"] == key:
            return History(dict(kept["added"]))
    # A partial clone lacks the content by which a file that was also edited is followed.
    log = _git(folder, *_LOG, "-M", "--", *patterns) or _git(
        folder, *_LOG, "-M100%", "--", *patterns
    )
    versions = _versions_by_path(os.fsdecode(log or b""))
    own = {
        path.removeprefix(prefix): versions[path] for path in versions if path.startswith(prefix)
    }
    added = _publication_dates(folder, own)
    write_atomically(cache, json.dumps({"key": key, "added": added}).encode())
    return History(added)


def _versions_by_path(log: str) -> dict[str, deque[_Version]]:
    """The versions of each file, oldest first, under the path that it has now."""
    versions: dict[str, deque[_Version]] = defaultdict(deque)
    when = ""
    words = iter(log.split("\0"))
    for word in map(str.strip, words):
        if word.startswith("\x01"):
            when = word[1:]
        elif word.startswith(":"):
            *_, blob, status = word.split()
            path = next(words)
            if status.startswith("R"):
                earlier, path = versions.pop(path, deque()), next(words)
                versions[path] = earlier
            versions[path].append(_Version(when, path, blob))
    return versions


def _publication_dates(folder: Path, versions: dict[str, deque[_Version]]) -> dict[str, str]:
    """The date of each file's first version that was no draft."""
    dates = {}
    while oldest := {path: queue.popleft() for path, queue in versions.items() if queue}:
        texts = _read_blobs(folder, [version.blob for version in oldest.values()])
        for path, version in oldest.items():
            text, now = texts.get(version.blob, ""), datetime.fromisoformat(version.date)
            if not is_draft_file(version.path, text, now):
                dates[path] = version.date
                del versions[path]
    return dates


def _read_blobs(folder: Path, blobs: list[str]) -> dict[str, str]:
    """The text of those that the clone has."""
    request = "".join(f"{blob}\n" for blob in blobs).encode()
    stream, texts = io.BytesIO(_git(folder, "cat-file", "--batch", input=request) or b""), {}
    while header := stream.readline().decode().split():
        if header[1] == "blob":
            texts[header[0]] = decode(stream.read(int(header[2]) + 1))[0]
    return texts


def _git(folder: Path, *arguments: str, input: bytes = b"") -> bytes | None:
    environment = {**os.environ, "GIT_NO_LAZY_FETCH": "1"}
    try:
        done = subprocess.run(
            ["git", *arguments],
            cwd=folder,
            env=environment,
            input=input,
            capture_output=True,
            check=True,
        )
    except (OSError, subprocess.CalledProcessError):
        return None
    return done.stdout
