"""Match paths against the globs and regular expressions in an old site's settings."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

import bracex
from pathspec import GitIgnoreSpec
from sphinx.util.matching import patmatch

if TYPE_CHECKING:
    from collections.abc import Iterable


class PatternError(Exception):
    """A pattern cannot be used. To ignore it might publish what it was meant to withhold."""


def matches_glob(text: str, pattern: str) -> bool:
    """``**`` crosses slashes and ``*`` does not. Braces may give up to 1,000 alternatives."""
    try:
        return any(patmatch(text, one) for one in bracex.expand(pattern))
    except (bracex.ExpansionLimitException, re.error) as error:
        raise PatternError(f"{pattern}: {error}") from error


def compile_regexes(patterns: Iterable[object]) -> list[re.Pattern[str]]:
    """Compile the regular expressions that a setting lists."""
    try:
        return [re.compile(str(pattern)) for pattern in patterns]
    except re.error as error:
        raise PatternError(f"{error.pattern!s}: {error}") from error


def compile_gitignore(lines: Iterable[str]) -> GitIgnoreSpec:
    """Compile patterns that are written as in a ``.gitignore`` file."""
    try:
        return GitIgnoreSpec.from_lines(lines)
    except (ValueError, re.error) as error:
        raise PatternError(str(error)) from error
