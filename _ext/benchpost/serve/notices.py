"""Find the file and line in Sphinx's warnings, and in whatever stops a build."""

from __future__ import annotations

import re
from pathlib import Path

from benchpost.core.session import describe_os_error, root_cause
from benchpost.serve.model import Notice

_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_WARNING = re.compile(
    r"(?:(?P<file>[^\n]+?)(?::(?P<line>\d*))?: )??(?:WARNING|ERROR|CRITICAL): (?P<text>.*)",
    re.DOTALL,
)


def from_warning(printed: str, source: Path) -> Notice:
    """Read one warning as Sphinx prints it."""
    printed = _COLOUR.sub("", printed).strip()
    match = _WARNING.fullmatch(printed)
    if not match:
        return Notice(printed)
    return Notice(match["text"], _shown(match["file"], source), int(match["line"] or 0) or None)


def from_error(error: BaseException, source: Path) -> Notice:
    """Say what stopped a build, and where."""
    cause = root_cause(error, source)
    if isinstance(cause, OSError):
        return Notice(describe_os_error(cause))
    return Notice(cause.problem.text, _shown(cause.problem.path, source), cause.problem.line)


def _shown(file: str | Path | None, source: Path) -> str:
    if file and Path(file).is_relative_to(source):
        return Path(file).relative_to(source).as_posix()
    return str(file or "")
