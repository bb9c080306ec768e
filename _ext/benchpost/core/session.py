"""Run Sphinx inside a command, and explain a failure in terms of the user's own files."""

from __future__ import annotations

import errno
import gc
import io
import re
import sys
import traceback
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from benchpost.util.problems import InputError, Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Iterator

_NO_HOME_PAGE = re.compile(r"master document \((.+)\)\. The master document must be within")
_HANDLER = re.compile(r"\S*ExtensionError: Handler .*? threw an exception \(exception: (.*)\)")
_DISK_FULL = (errno.ENOSPC, errno.EDQUOT)


@contextmanager
def sphinx_session(source: Path) -> Iterator[None]:
    """A context to run Sphinx in. Any error becomes ``InputError`` or ``OSError``."""
    from sphinx.util.docutils import docutils_namespace, patch_docutils

    try:
        with patch_docutils(source), docutils_namespace():
            yield
    except Exception as error:
        raise root_cause(error, source) from None


def escape_unprintable() -> None:
    """Print an escape sequence for a character that the console's encoding lacks."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def tune_collector() -> None:
    """Raise the garbage collector's thresholds above the number of objects in a usual page."""
    gc.set_threshold(50_000, 50, 100)


def root_cause(error: BaseException, source: Path) -> InputError | OSError:
    """The cause of an error, without the layers that Sphinx has wrapped around it."""
    causes = list(_causes(error))[::-1]  # From the innermost.
    for cause in reversed(causes):
        if isinstance(cause, InputError):
            return cause
        if isinstance(cause, OSError) and cause.errno in (*_DISK_FULL, errno.EPIPE):
            return cause
    if problem := _problem_in_site_code(causes, source):
        return InputError(problem)
    if isinstance(causes[0], OSError) and causes[0].errno:  # Jinja's missing template has none.
        return causes[0]
    return InputError(_general_problem(causes, source / "conf.py"))


def describe_os_error(error: OSError) -> str:
    """One line, with the file if it is known."""
    place = f"{error.filename}: " if error.filename else ""
    if error.errno in _DISK_FULL:
        return f"{place}the disk is full; free some space, and try again"
    return f"{place}{error.strerror or error}"


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__


def _problem_in_site_code(causes: list[BaseException], source: Path) -> Problem | None:
    """The problem at the innermost frame in ``conf.py``, a template or an extension of the site."""
    for cause in causes:
        for file, line in _locations(cause):
            if file.is_relative_to(source) and "site-packages" not in file.parts:
                return Problem(Kind.SETTING, _describe(cause), "correct it", line, file)
    return None


def _locations(error: BaseException) -> Iterator[tuple[Path, int | None]]:
    # Python's and Jinja's syntax errors name a file that never ran.
    if (file := getattr(error, "filename", None)) and (line := getattr(error, "lineno", None)):
        yield Path(file), line
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        yield Path(frame.filename), frame.lineno


def _general_problem(causes: list[BaseException], conf: Path) -> Problem:
    if missing := _NO_HOME_PAGE.search(str(causes[-1])):
        remedy = f"write {Path(missing[1]).stem}.md, and keep it out of exclude_patterns"
        return Problem(Kind.SETTING, "the site has no home page", remedy, 1, conf)
    message = f"the site cannot be built: {_describe(causes[0])}"
    remedy = "check the settings, or run sphinx-build -T for the details"
    return Problem(Kind.SETTING, message, remedy, 1, conf)


def _describe(error: BaseException) -> str:
    text = error.msg if isinstance(error, SyntaxError) else str(error)
    text = " ".join(text.split()).rstrip(".")
    if type(error).__module__ == "sphinx.errors":
        return _HANDLER.sub(r"\1", text)  # A parallel reader hands back only this text.
    return f"{type(error).__name__}: {text}".removesuffix(": ")
