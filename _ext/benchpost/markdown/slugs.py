"""GitHub's heading anchors."""

from __future__ import annotations

import unicodedata


def slugify(heading: str) -> str:
    """Letters, marks, digits, ``_`` and ``-`` stay, in lower case; a space becomes ``-``."""
    kept = (c for c in heading.lower() if c in " -" or _is_word_character(c))
    return "".join(kept).replace(" ", "-")


def _is_word_character(character: str) -> bool:
    category = unicodedata.category(character)
    return category[0] in "LM" or category in {"Nd", "Nl", "Pc"}


class Slugger:
    """Gives equal headings the slugs ``x``, ``x-1``, ``x-2``."""

    def __init__(self) -> None:
        self._repeats: dict[str, int] = {}

    def unique(self, base: str) -> str:
        slug = base
        while slug in self._repeats:
            self._repeats[base] += 1
            slug = f"{base}-{self._repeats[base]}"
        self._repeats[slug] = 0
        return slug
