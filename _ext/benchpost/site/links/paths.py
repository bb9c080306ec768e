"""Find source files as a case-sensitive web server would, and suggest names for a wrong one."""

from __future__ import annotations

import os
import posixpath
import sys
from bisect import bisect_left
from contextlib import suppress
from difflib import SequenceMatcher
from pathlib import Path
from typing import TYPE_CHECKING
from unicodedata import normalize

from benchpost.util.problems import Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Iterable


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


_REACH = 6


def _ending(name: str) -> str:
    return posixpath.splitext(name)[0].casefold()[::-1]


class Names:
    """Picks the few names worth comparing with a wrong one. Comparing all would take minutes."""

    def __init__(self, names: Iterable[str]) -> None:
        unique = sorted(set(names))
        self._orders = [(sorted(unique, key=key), key) for key in (str.casefold, _ending)]

    def near(self, wrong: str) -> list[str]:
        """Those that start or end most like ``wrong``: a slip spoils one end at most."""
        found = []
        for names, key in self._orders:
            at = bisect_left(names, key(wrong), key=key)
            found += names[max(at - _REACH, 0) : at + _REACH]
        return found


def named_alike(wrong: str, paths: Iterable[str]) -> list[str]:
    """A shared folder or suffix is no likeness: the names themselves must be close."""

    def stem(path: str) -> str:
        return posixpath.splitext(posixpath.basename(path.removesuffix("/index.html")))[0].lower()

    return [path for path in paths if SequenceMatcher(None, stem(wrong), stem(path)).ratio() >= 0.5]
