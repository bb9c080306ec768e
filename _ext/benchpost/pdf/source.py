"""A generated Typst file, with a map from its lines back to the page's source."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from benchpost.util.problems import Problem

if TYPE_CHECKING:
    from pathlib import Path

    from benchpost.pdf.syntax import Code
    from benchpost.util.problems import Kind

# A mark starts a line. String literals hold no line break, so a page's text cannot fake one.
_MARK = re.compile(r"/\*(\d+)\*/")


@dataclass(frozen=True)
class Place:
    """A line in one of the site's files."""

    path: Path
    line: int

    def problem(self, kind: Kind, message: str, remedy: str) -> Problem:
        """A problem at this place."""
        return Problem(kind, message, remedy, self.line, self.path)


@dataclass(frozen=True)
class Fallback:
    """What to print, and to report, if Typst rejects a picture or formula."""

    code: Code
    kind: Kind
    subject: str
    remedy: str


@dataclass(eq=False)
class Source:
    """One Typst file. Numbered comments in ``text`` mark where each part came from."""

    start: Place
    text: str = ""
    plain_text: str = ""
    """The whole file again with no formatting, for when Typst refuses ``text``."""
    _places: list[Place] = field(default_factory=list)
    _fallbacks: dict[int, Fallback] = field(default_factory=dict)

    def mark(self, code: Code, place: Place) -> Code:
        """Note that ``code``, and what follows it, comes from ``place``."""
        self._places.append(place)
        return f"\n/*{len(self._places) - 1}*/{code}"

    def guard(self, code: Code, place: Place, fallback: Fallback) -> Code:
        """Put one line of ``code`` on its own line, so that ``fall_back`` can replace it."""
        self._fallbacks[len(self._places)] = fallback
        return f"({self.mark(code, place)}\n)"

    def place_of(self, line_number: int) -> Place:
        """The place in the site's files that a line of ``text`` came from."""
        for line in reversed(self.text.split("\n")[:line_number]):
            if mark := _MARK.match(line):
                return self._places[int(mark[1])]
        return self.start

    def line_of(self, part: str) -> int:
        """The first line that holds ``part``, or 0."""
        at = self.text.find(part)
        return self.text.count("\n", 0, at) + 1 if at >= 0 else 0

    def fall_back(self, line_number: int) -> Fallback | None:
        """Replace the guarded code on a line with its fallback, and return that, if it has one."""
        mark = _MARK.match(self.text.split("\n")[line_number - 1])
        if not mark or not (fallback := self._fallbacks.pop(int(mark[1]), None)):
            return None
        guarded = re.compile(f"^{re.escape(mark[0])}.*", re.MULTILINE)
        self.text = guarded.sub(lambda _: mark[0] + fallback.code, self.text)
        return fallback
