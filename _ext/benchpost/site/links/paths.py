"""Find source files the way a case-sensitive web server would."""

from __future__ import annotations

import os
import posixpath
import sys
from contextlib import suppress
from pathlib import Path
from unicodedata import normalize

from benchpost.util.problems import Kind, Problem


def spelled_on_disk(root: Path, path: str) -> str | None:
    """``path`` in the letter case and Unicode form of the file it names, or None if none is."""
    with suppress(OSError, ValueError):  # A name may be too long, or hold a NUL.
        if sys.platform == "linux" and (root / path).is_file():
            return path
        parts: list[str] = []
        for part in path.split("/"):
            names = ["..", *names_in(root.joinpath(*parts))]
            alike = sorted(name for name in names if _folded(name) == _folded(part))
            if not alike:
                return None
            parts.append(part if part in alike else alike[0])
        if root.joinpath(*parts).is_file():
            return "/".join(parts)
    return None


def _folded(name: str) -> str:
    return normalize("NFC", name).casefold()


def differs_in_case(path: str, actual: str) -> bool:
    """An accent that is a character of its own, as macOS stores it, is no difference."""
    return normalize("NFC", path) != normalize("NFC", actual)


def wrong_case(written: str, actual: str) -> Problem:
    """The problem of an address that names a file in other letter case."""
    message = f'"{written}" differs in letter case from {actual}'
    return Problem(Kind.LETTER_CASE, message, "match the file's name, as web servers require")


def names_in(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)  # noqa: PTH208  (several times quicker)
    except (OSError, ValueError):
        return []


def neighbours(root: Path, path: str) -> list[str]:
    """The files beside a missing one, as candidates for what was meant."""
    folder = posixpath.dirname(path)
    # Whether there is a _build folder yet must not change the advice.
    names = (name for name in names_in(root / folder) if not name.startswith(("_", ".")))
    return [posixpath.join(folder, name) for name in names]
