"""Find front-matter keys that are mistyped forms of Benchpost's, such as ``titel``.

Authors may have keys of their own, and many words are one letter from a short key: ``data``,
``tag``, ``line``. So only the slips that make no other word are reported.
"""

from __future__ import annotations

import re
from functools import cache
from typing import TYPE_CHECKING

from benchpost.util.problems import Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from benchpost.util.yamltree import Fields

# Slips for "draft" and "published" withhold the page: see drafts.py.
PAGE_KEYS = (
    *("title", "summary", "description", "image", "orphan", "lang"),
    *("redirect_from", "benchmark", "bibliography", "suppress_warnings"),
)
POST_KEYS = (
    *PAGE_KEYS,
    *("date", "updated", "authors", "author", "tags", "categories", "category"),
    *("feed_id", "pinned", "link"),
)
_SHORTEST_LONG_KEY = 7
_REPEATED_LETTER = re.compile(r"(.)\1+")


def find_typos(
    fields: Fields, known: tuple[str, ...], text: Callable[[], str]
) -> Iterator[Problem]:
    """A problem for each such key, unless the page has the right one too, or shows this one."""
    for key in fields:
        right = _intended_key(str(key), known)
        if right and right not in fields and f"page.{key}" not in text():
            message = f'"{key}" is not read, and looks like a slip for "{right}"'
            remedy = f'write "{right}", or give a key of your own a less similar name'
            yield Problem(Kind.FRONT_MATTER, message, remedy, fields.line_of(key))


@cache
def _intended_key(key: str, known: tuple[str, ...]) -> str:
    if key in known:
        return ""
    return next((right for right in known if _is_slip(key.lower(), right)), "")


def _is_slip(key: str, right: str) -> bool:
    """True for two letters swapped, a letter doubled or undoubled, or one edit in a long key."""
    if _REPEATED_LETTER.sub(r"\1", key) == _REPEATED_LETTER.sub(r"\1", right):
        return True
    places = range(len(right) - 1)
    if any(key == right[:at] + right[at + 1] + right[at] + right[at + 2 :] for at in places):
        return True
    # Another ending makes a related word, such as "benchmarks" or "update".
    is_edit_inside = key[-1:] == right[-1] and any(
        key[:at] == right[:at] and key[at + added :] == right[at + removed :]
        for at in places
        for added, removed in ((1, 0), (0, 1), (1, 1))
    )
    return len(right) >= _SHORTEST_LONG_KEY and is_edit_inside
