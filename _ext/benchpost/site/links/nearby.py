"""Pick the few names that are worth comparing with a wrong one.

Comparing each dead link with every page would take minutes on a large site.
"""

from __future__ import annotations

import posixpath
from bisect import bisect_left
from difflib import SequenceMatcher
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Iterable

_REACH = 6


def _ending(name: str) -> str:
    return posixpath.splitext(name)[0].casefold()[::-1]


class Names:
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
