"""What browsers can see of the preview: its files, its problems, and what has just changed."""

from __future__ import annotations

import secrets
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from threading import Condition
from typing import TYPE_CHECKING

from benchpost.serve.missing import PageHistory

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    from benchpost.serve.missing import Explanation
    from benchpost.serve.model import Notice, Outcome


@dataclass(frozen=True)
class Status:
    """The answer to a browser that asks what has happened."""

    version: str
    """An opaque token that the browser sends back as ``since``."""
    changed: tuple[str, ...] | None
    """The served files that differ since the version asked about. ``None``: any may."""
    is_building: bool
    has_failed: bool
    notices: tuple[Notice, ...]


def _is_rewritten_in_place(name: str) -> bool:
    """True for files that every build rewrites, which a browser could get half written."""
    return name.startswith("_static/") and name.endswith((".css", ".js"))


class PreviewState:
    """The files and problems that the server shows, and which have changed.

    Safe to use from any thread. Files are named by their path in the output folder.
    """

    def __init__(self, output: Path) -> None:
        self._output = output.resolve()
        self._condition = Condition()
        self._run, self._revision = secrets.token_hex(4), 0
        self._early: dict[str, bytes] = {}
        self._stable_assets: dict[str, bytes | None] = {}
        """Styles and scripts as the last build left them."""
        self._served: defaultdict[str, set[bytes | Explanation]] = defaultdict(set)
        """What browsers were sent for each file: its digest, or why it was missing."""
        self._history = PageHistory()
        self._changed_at: dict[str, int] = {}
        self._notices: tuple[Notice, ...] = ()
        self._has_failed = False
        self.is_building = True

    def read(self, name: str) -> tuple[bytes | Explanation, str]:
        """A file's content, or why there is no such file, and the version that it belongs to."""
        with self._condition:
            content = self._early.get(name)
            if content is None and self.is_building:
                content = self._stable_assets.get(name)
            if content is None:
                content = self._on_disk(name)
            if not self.is_building and _is_rewritten_in_place(name):
                self._stable_assets[name] = content
            if content is None:
                explanation = self._history.explain(name)
                self._served[name].add(explanation)
                return explanation, self._version
            self._served[name].add(sha256(content).digest())
            return content, self._version

    def has(self, name: str) -> bool:
        """Whether the output folder has this file."""
        with suppress(OSError):
            return bool((path := self._inside(name)) and path.is_file())
        return False

    def status(self, since: str = "", timeout: float = 0) -> Status:
        """What has changed since a version, waiting up to ``timeout`` seconds for a newer one."""
        with self._condition:
            self._condition.wait_for(lambda: self._version != since, timeout)
            run, _, number = since.partition("-")
            changed = None
            if run == self._run and number.isdecimal() and len(number) < 10:
                changed = tuple(name for name, at in self._changed_at.items() if at > int(number))
            return Status(self._version, changed, self.is_building, self._has_failed, self._notices)

    def show_early(self, files: Mapping[str, bytes]) -> None:
        """Serve these files instead of the output's, and mark a build as pending."""
        with self._condition:
            self._early.update(files)
            self.is_building = True
            self._announce(files)

    def show_outcome(self, outcome: Outcome, newer: Iterable[str], *, is_last: bool) -> None:
        """End a build. The early files named in ``newer`` come from edits that it has not seen."""
        with self._condition:
            if not outcome.has_failed:
                self._early = {name: self._early[name] for name in newer}
                self._history.record(outcome)
            self._notices, self._has_failed = outcome.notices, outcome.has_failed
            self.is_building = not is_last
            held = filter(_is_rewritten_in_place, {*self._served, *self._stable_assets})
            self._stable_assets = {name: self._on_disk(name) for name in held}
            self._announce(list(self._served))

    @property
    def _version(self) -> str:
        return f"{self._run}-{self._revision}"

    def _announce(self, names: Iterable[str]) -> None:
        self._revision += 1
        for name in names:
            if name in self._served and self._served[name] != {
                self._digest(name) or self._history.explain(name)
            }:
                self._changed_at[name] = self._revision
                del self._served[name]
        self._condition.notify_all()

    def _digest(self, name: str) -> bytes | None:
        content = self._early[name] if name in self._early else self._on_disk(name)
        return None if content is None else sha256(content).digest()

    def _on_disk(self, name: str) -> bytes | None:
        with suppress(OSError):
            return path.read_bytes() if (path := self._inside(name)) and path.is_file() else None
        return None

    def _inside(self, name: str) -> Path | None:
        """Neither ``..``, nor an absolute name, nor a symbolic link leads out of the output."""
        with suppress(OSError, ValueError, RuntimeError):
            path = Path(self._output, name).resolve()
            return path if path.is_relative_to(self._output) else None
        return None
