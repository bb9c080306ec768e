"""Find the file and line in Sphinx's warnings, and in whatever stops a build."""

from __future__ import annotations

import re
import traceback
from pathlib import Path
from typing import TYPE_CHECKING

from benchpost.base.problems import InputError
from benchpost.serve.model import Notice

if TYPE_CHECKING:
    from collections.abc import Iterator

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


def from_error(error: BaseException, source: Path, otherwise: str = "") -> Notice:
    """Blame the innermost place in the user's own files: ``conf.py``, a template, an extension."""
    for cause in reversed(list(_causes(error))):
        if isinstance(cause, InputError):
            problem = cause.problem
            return Notice(problem.text, _shown(problem.path, source), problem.line)
        for file, line in _places(cause):
            if Path(file).is_relative_to(source) and "site-packages" not in Path(file).parts:
                return Notice(_describe(cause), _shown(file, source), line)
    return Notice(str(error) or repr(error), otherwise)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__


def _places(error: BaseException) -> Iterator[tuple[str, int | None]]:
    # Python's and Jinja's syntax errors name a file that never ran.
    if (file := getattr(error, "filename", None)) and (line := getattr(error, "lineno", None)):
        yield str(file), line
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        yield frame.filename, frame.lineno


def _describe(error: BaseException) -> str:
    message = error.msg if isinstance(error, SyntaxError) else str(error)
    return f"{type(error).__name__}: {message}".removesuffix(": ")


def _shown(file: str | Path | None, source: Path) -> str:
    if file and Path(file).is_relative_to(source):
        return Path(file).relative_to(source).as_posix()
    return str(file or "")
