"""The findings of ``benchpost check``, and their formats: text, JSON and GitHub annotations."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from benchpost.util.console import one_line, shown_path
from benchpost.util.problems import Kind

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

_ADVICE = frozenset({Kind.COMMENT.code, Kind.ALT_TEXT.code, Kind.IMAGE_SIZE.code})

JSON_VERSION = 1


@dataclass(frozen=True, order=True)
class Finding:
    """One problem. ``kind`` is a ``Kind``'s code, or a warning type such as ``myst.header``."""

    path: Path
    line: int
    kind: str
    message: str
    remedy: str

    @property
    def is_advice(self) -> bool:
        """True if it does not make the check fail."""
        return self.kind in _ADVICE

    @property
    def text(self) -> str:
        return f"{self.message}; {self.remedy}"


def deduplicate(findings: Iterable[Finding]) -> list[Finding]:
    """The findings sorted by file and line, without duplicates."""
    unique: dict[object, Finding] = {}
    for finding in sorted(findings):
        # A large picture is one problem, however many pages show it.
        is_about_a_file = finding.kind == Kind.IMAGE_SIZE.code
        unique.setdefault(finding.message if is_about_a_file else finding, finding)
    return list(unique.values())


def _text(findings: Sequence[Finding]) -> str:
    # Advice comes first, so that what fails is still on the screen at the end.
    lines = (
        f"{shown_path(f.path)}:{f.line}: {f.kind}: {f.text}{' (advice)' if f.is_advice else ''}"
        for f in sorted(findings, key=lambda finding: not finding.is_advice)
    )
    return "".join(f"{one_line(line)}\n" for line in lines)


def _json(findings: Sequence[Finding]) -> str:
    problems = [
        {
            "path": shown_path(finding.path),
            "line": finding.line,
            "kind": finding.kind,
            "message": finding.message,
            "remedy": finding.remedy,
            "advice": finding.is_advice,
        }
        for finding in findings
    ]
    return json.dumps({"version": JSON_VERSION, "problems": problems}, indent=2) + "\n"


def _github(findings: Sequence[Finding]) -> str:
    return "".join(
        f"::{'notice' if f.is_advice else 'error'} file={_property(shown_path(f.path))},"
        f"line={f.line},title={_property(f.kind)}::{_data(f.text)}\n"
        for f in findings
    )


def _data(text: str) -> str:
    return one_line(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")


FORMATS: dict[str, Callable[[Sequence[Finding]], str]] = {
    "text": _text,
    "json": _json,
    "github": _github,
}
