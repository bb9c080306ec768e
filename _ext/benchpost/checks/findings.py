"""What ``benchpost check`` found: Benchpost's problems and others' warnings, in one form."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from benchpost.util.problems import Kind

if TYPE_CHECKING:
    from collections.abc import Iterable
    from pathlib import Path

_ADVICE = frozenset({Kind.COMMENT.code, Kind.ALT_TEXT.code, Kind.IMAGE_SIZE.code})


@dataclass(frozen=True, order=True)
class Finding:
    """``kind`` is a ``Kind``'s code, or the type of another's warning, such as ``myst.header``."""

    path: Path
    line: int
    kind: str
    message: str
    remedy: str

    @property
    def is_advice(self) -> bool:
        return self.kind in _ADVICE

    @property
    def text(self) -> str:
        return f"{self.message}; {self.remedy}"


def each_once(findings: Iterable[Finding]) -> list[Finding]:
    """In order of place, without repeats."""
    unique: dict[object, Finding] = {}
    for finding in sorted(findings):
        # A large picture is one problem, however many pages show it.
        is_about_a_file = finding.kind == Kind.IMAGE_SIZE.code
        unique.setdefault(finding.message if is_about_a_file else finding, finding)
    return list(unique.values())
