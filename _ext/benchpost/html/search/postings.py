"""Which pages have each term, and how prominently.

A term's postings are one string, with two characters for each page: its number, and a letter for
its weight. ``str.translate`` then renumbers or formats them many times faster than a loop could.
"""

from __future__ import annotations

import re
from bisect import bisect
from collections import defaultdict
from json.encoder import encode_basestring_ascii as quoted
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence, Set

Postings = dict[str, str]
Weighted = tuple[tuple[str, ...], str]
"""A page's terms, and the letter of each one's weight. A dictionary is four times the size."""

TEXT, HEADING, TITLE = "abcdefgh", "ijklmnop", "qrstuvwx"
"""The weights for 1, 2, 3 to 4, 5 to 8 … occurrences, by the most prominent place of one."""

_FIRST_PAGE = 256  # Above the letters.
_GONE = "\0"
_GONE_POSTING = re.compile(f"{_GONE}.")
_POSTING = re.compile("..", re.DOTALL)
_COMMAS = str.maketrans(dict.fromkeys(TEXT + HEADING + TITLE, ","))
_MOST_COUNTED = 65
_BY_COUNT = [TEXT[max(count - 1, 0).bit_length()] for count in range(_MOST_COUNTED)]


def weights(counts: Mapping[str, int], in_headings: Set[str], in_title: Set[str]) -> dict[str, str]:
    """The weight of each term on one page."""
    found = {t: _BY_COUNT[n] if n < _MOST_COUNTED else TEXT[-1] for t, n in counts.items()}
    for term in in_headings:
        found[term] = (TITLE if term in in_title else HEADING)[TEXT.index(found[term])]
    return found


def packed(weights: Mapping[str, str]) -> Weighted:
    """A page's weights in the form that ``add`` takes."""
    return tuple(weights), "".join(weights.values())


def renumbered(postings: Postings, numbers: Sequence[int | None]) -> Postings:
    """``numbers`` gives each page its new number, or ``None`` to remove it."""
    if any(new not in (old, None) for old, new in enumerate(numbers)):
        table = _table(_GONE if new is None else chr(_FIRST_PAGE + new) for new in numbers)
        kept = (_GONE_POSTING.sub("", pages.translate(table)) for pages in postings.values())
    else:  # As after an edit. Translating would take far longer.
        gone = (chr(_FIRST_PAGE + old) for old, new in enumerate(numbers) if new is None)
        of_gone = re.compile(f"[{_GONE}{''.join(gone)}].")
        kept = (of_gone.sub("", pages) for pages in postings.values())
    return {term: pages for term, pages in zip(postings, kept, strict=True) if pages}


def add(postings: Postings, pages: Iterable[tuple[int, Weighted]]) -> None:
    """Add pages, given in order as their numbers and their terms."""
    added = defaultdict(list)
    for number, (terms, letters) in pages:
        posting = {letter: chr(_FIRST_PAGE + number) + letter for letter in set(letters)}
        for term, letter in zip(terms, letters, strict=True):
            added[term].append(posting[letter])
    for term, fresh in added.items():
        if not (earlier := postings.get(term)):
            postings[term] = "".join(fresh)
        elif len(fresh) == 1:
            place = 2 * bisect(earlier[::2], fresh[0][0])
            postings[term] = earlier[:place] + fresh[0] + earlier[place:]
        else:
            postings[term] = "".join(sorted(_POSTING.findall(earlier) + fresh))


def as_text(postings: Postings, page_count: int, last: Postings, texts: Postings) -> Postings:
    """Each term's postings for a browser, as in ``0a17q``. ``texts`` is what ``last`` gave."""
    table = _table(map(str, range(page_count)))
    return {
        term: texts[term] if pages == last.get(term) else pages.translate(table)
        for term, pages in postings.items()
    }


def as_sphinx_json(texts: Mapping[str, str]) -> str:
    """The result of ``as_text`` as a JSON object of page numbers. A lone number has no list."""
    lists = "\n".join(texts.values()).translate(_COMMAS).split("\n")
    members = (
        f"{quoted(term)}:[{numbers}]" if "," in numbers else f"{quoted(term)}:{numbers}"
        for term, numbers in zip(texts, (text[:-1] for text in lists), strict=False)
    )
    return f"{{{','.join(members)}}}"


def _table(pages: Iterable[str]) -> list[str]:
    return [*map(chr, range(_FIRST_PAGE)), *pages]
