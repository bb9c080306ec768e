"""Keep the anchors that Python-Markdown gave to headings."""

from __future__ import annotations

import html
import re
from collections import Counter
from typing import TYPE_CHECKING

from benchpost.importer.code import Code, outside_code
from benchpost.markdown.anchors import Slugger, slugify

if TYPE_CHECKING:
    from benchpost.importer.mkdocs.slugs import Slugs

# No space is needed after the marks, but "#123 fixed this" is rarely meant as a heading.
_HEADING = re.compile(r"(?m)^(#{1,6}+)(?!\d) *(?![#!\s])(.*?\S)(?: +#+)?[ \t]*$")
_UNSEEN = re.compile(r"`([^`]+)`|\]\([^()]*\)|\]\[[^\]]*\]|<[^<>]*>|\b_+|_+\b")
_EMOJI = re.compile(r"(?<!\w):[\w+-]+:(?!\w)")
_TITLE = re.compile(r"(?m)^# |<h1\b|\S *\n=+ *$")


def has_title(text: str) -> bool:
    """Whether a page has a heading of the first level."""
    code = Code(text, has_indented_code=False)
    return any(found.start() not in code for found in _TITLE.finditer(text))


def with_anchors(text: str, slugs: Slugs, separator: str = "-") -> str:
    """Write out each anchor that is not the one which the new site would make."""
    taken: set[str] = set()
    repeats: Counter[str] = Counter()
    slugger = Slugger()

    def anchored(match: re.Match[str]) -> str:
        marks, title = match.groups()
        if own := re.search(r"\{#([\w-]+)\}$", title):
            taken.add(own[1])
            return f"{marks} {title}"
        words = html.unescape(
            _UNSEEN.sub(lambda part: re.sub("[<>]", "", part[1] or ""), title)
        ).strip()
        old = stem = slugs.of(_EMOJI.sub("", words), separator)
        while old in taken or not old:
            repeats[stem] += 1
            old = f"{stem}_{repeats[stem]}"
        taken.add(old)
        if old == slugger.unique(slugify(words)) or len(marks) == 1 or title.endswith("}"):
            return f"{marks} {title}"
        if re.fullmatch(r"[a-z][a-z\d]*(?:-[a-z\d]+)*", old):
            return f"{marks} {title} {{#{old}}}"
        return f'{marks} <a id="{old}"></a>{title}'  # MyST would simplify it.

    return outside_code(_HEADING, anchored, text)
