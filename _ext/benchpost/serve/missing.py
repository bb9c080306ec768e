"""Explain why there is no page at an address: it was deleted, renamed or withheld."""

from __future__ import annotations

from dataclasses import dataclass
from html import escape
from pathlib import Path
from string import Template
from typing import TYPE_CHECKING
from urllib.parse import quote

if TYPE_CHECKING:
    from collections.abc import Mapping

    from benchpost.serve.model import Outcome, SourcePage

_TEMPLATE = Path(__file__).parent / "static/missing.html"


@dataclass(frozen=True)
class Explanation:
    """What the preview shows in place of a missing page."""

    title: str = "No page here yet"
    text: str = "It will appear as soon as a build writes it."
    new_path: str = ""
    """Where a renamed page now is, in the output folder."""

    def html(self) -> bytes:
        """The whole page."""
        text = escape(self.text)
        if self.new_path:
            text += f' It is now at <a href="/{quote(self.new_path)}">/{escape(self.new_path)}</a>.'
        template = Template(_TEMPLATE.read_text("utf-8"))
        return template.substitute(title=escape(self.title), text=text).encode(errors="replace")


class PageHistory:
    """Tracks deleted and renamed pages since the preview started, by output path."""

    def __init__(self) -> None:
        self._current: Mapping[str, SourcePage] = {}
        self._withheld: Mapping[str, str] = {}
        self._removed: dict[str, SourcePage] = {}
        self._renamed: dict[str, str] = {}

    def record(self, outcome: Outcome) -> None:
        """Compare a successful build's pages with those of the one before."""
        pages = outcome.pages
        added = {path: page for path, page in pages.items() if path not in self._current}
        known = {**self._removed, **self._current}
        self._removed = {path: page for path, page in known.items() if path not in pages}
        self._renamed = {old: new for old, new in self._renamed.items() if old not in pages}
        arrivals = {path: page for path, page in added.items() if path not in known}
        for path in self._removed.keys() - self._renamed.keys() - outcome.withheld.keys():
            # A page that reappears counts as a rename only of one that went in this same build.
            if new := _same_page(known[path], added if path in self._current else arrivals):
                self._renamed[path] = new
        self._current, self._withheld = pages, outcome.withheld

    def explain(self, path: str) -> Explanation:
        """Why the output has no such file."""
        last = path
        while last in self._renamed:
            last = self._renamed[last]
        if reason := self._withheld.get(last):
            return Explanation("This page is withheld", reason)
        if last in self._removed:
            return Explanation(
                "This page was deleted", f"{self._removed[last].source} is no longer in the site."
            )
        if last != path:
            text = f"{self._removed[path].source} became {self._current[last].source}."
            return Explanation("This page was renamed", text, last)
        return Explanation()


def _same_page(old: SourcePage, candidates: Mapping[str, SourcePage]) -> str | None:
    """The one candidate with the same content, or else the same title, or else similar text."""
    pages = candidates.items()
    matches = (
        [path for path, page in pages if page.digest == old.digest]
        or [path for path, page in pages if old.title and page.title == old.title]
        or [path for path, page in pages if _share_most_lines(old, page)]
    )
    return matches[0] if len(matches) == 1 else None


def _share_most_lines(old: SourcePage, new: SourcePage) -> bool:
    return 2 * len(old.lines & new.lines) > max(len(old.lines), len(new.lines))
