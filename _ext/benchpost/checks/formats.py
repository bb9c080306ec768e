"""Findings as text for people, as JSON, and as GitHub Actions annotations."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from benchpost.checks.findings import Finding

JSON_VERSION = 1

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def one_line(text: str) -> str:
    """Text that cannot break its line or steer a terminal."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def shown_path(path: Path) -> str:
    """From the working folder if it is in there, which is how editors and GitHub find it."""
    here = Path.cwd().resolve()
    return (path.relative_to(here) if path.is_relative_to(here) else path).as_posix()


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
