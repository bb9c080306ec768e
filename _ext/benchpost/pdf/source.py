"""A page as a Typst file whose lines can be traced back to the page's own source."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from benchpost.util.problems import Problem

if TYPE_CHECKING:
    from pathlib import Path

    from benchpost.pdf.syntax import Code
    from benchpost.util.problems import Kind

# Strings hold no raw line end, so a page's text cannot pass for a mark.
_MARK = re.compile(r"/\*(\d+)\*/")


@dataclass(frozen=True)
class Place:
    path: Path
    line: int

    def problem(self, kind: Kind, message: str, remedy: str) -> Problem:
        return Problem(kind, message, remedy, self.line, self.path)


@dataclass(frozen=True)
class StandIn:
    """What is printed instead of something that Typst refuses."""

    code: Code
    kind: Kind
    subject: str
    remedy: str


@dataclass(eq=False)
class Source:
    start: Place
    text: str = ""
    plain_text: str = ""
    """The whole file again with no formatting, for when Typst refuses ``text``."""
    _places: list[Place] = field(default_factory=list)
    _stand_ins: dict[int, StandIn] = field(default_factory=dict)

    def mark(self, code: Code, place: Place) -> Code:
        """Note that ``code``, and what follows it, comes from ``place``."""
        self._places.append(place)
        return f"\n/*{len(self._places) - 1}*/{code}"

    def guard(self, code: Code, place: Place, stand_in: StandIn) -> Code:
        """Put ``code``, which must be one line, where ``fall_back`` can replace it."""
        self._stand_ins[len(self._places)] = stand_in
        return f"({self.mark(code, place)}\n)"

    def place_of(self, line_number: int) -> Place:
        for line in reversed(self.text.split("\n")[:line_number]):
            if mark := _MARK.match(line):
                return self._places[int(mark[1])]
        return self.start

    def line_of(self, part: str) -> int:
        """The first line that holds ``part``, or 0."""
        at = self.text.find(part)
        return self.text.count("\n", 0, at) + 1 if at >= 0 else 0

    def fall_back(self, line_number: int) -> StandIn | None:
        """Replace the guarded code on a line, if there is any, and say with what."""
        mark = _MARK.match(self.text.split("\n")[line_number - 1])
        if not mark or not (stand_in := self._stand_ins.pop(int(mark[1]), None)):
            return None
        guarded = re.compile(f"^{re.escape(mark[0])}.*", re.MULTILINE)
        self.text = guarded.sub(lambda _: mark[0] + stand_in.code, self.text)
        return stand_in
