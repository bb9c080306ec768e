"""Cut text into words, and find a date or a passage among them."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from contextlib import suppress
from itertools import accumulate
from typing import TYPE_CHECKING

from benchpost.util.dates import parse_date
from benchpost.util.problems import InputError

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

FORMULA_START, FORMULA_END = "\ufdd0", "\ufdd1"
"""Enclose a formula in a text. Unicode reserves them for a program's own use."""
QUOTE_START, QUOTE_END = "\ufdd2", "\ufdd3"
"""Enclose a result that ``{bench}`` quotes."""

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"  # Scripts with no spaces between words.
_WORD = re.compile(rf"[^\W_{_UNSPACED}]+|[{_UNSPACED}]")
TOKEN = re.compile(
    rf"{FORMULA_START}[^{FORMULA_END}]*{FORMULA_END}|{QUOTE_START}[^{QUOTE_END}]*{QUOTE_END}"
    rf"|\d+(?:[.,]\d+)+|{_WORD.pattern}|-+|\.{{3}}|(?<=\n)[ \t]+|\S"
)
"""A formula, a quote, a number, a word, a sign, or the indentation of a line of code."""

_YEAR = re.compile(r"(?:19|20)\d\d")
_DATE_REACH = 150
_MAX_DATE_WORDS = 4


def words(text: str) -> list[str]:
    """The words of a text in lower case, without its punctuation or markup."""
    return _WORD.findall(text.lower())


def spaced_words(text: str) -> str:
    """The words of a text with a space around each, so that ``in`` finds only whole words."""
    return f" {' '.join(words(text))} "


def plain(text: str) -> str:
    """A text on one line, with its formulas in dollar signs."""
    text = re.sub(rf"\$*[{FORMULA_START}{FORMULA_END}]\$*", "$", text)
    return " ".join(re.sub(f"[{QUOTE_START}{QUOTE_END}]", "", text).split())


def triples(sequence: Sequence[str]) -> Iterator[tuple[str, ...]]:
    """Each run of three words."""
    return zip(sequence, sequence[1:], sequence[2:], strict=False)


def split_date(text: str) -> tuple[str, str]:
    """The day that a text's first words name, in ISO form or else "", and the rest of it."""
    parts = text.split() if _YEAR.search(text, 0, _DATE_REACH) else []
    reach = len(text[:_DATE_REACH].split()) if parts else 0
    for size in range(_MAX_DATE_WORDS, 0, -1):
        for start in range(reach - size + 1):
            written = " ".join(parts[start : start + size]).strip("()[],.:;")
            with suppress(InputError):
                if _YEAR.search(written) and (date := parse_date(written)).day:
                    return date.isoformat()[:10], " ".join(parts[:start] + parts[start + size :])
    return "", text


class LineFinder:
    """Finds the line of a source file from which a passage of its page was made."""

    def __init__(self, source: str) -> None:
        self.lines = source.split("\n")
        spaced = ["".join(f" {word}" for word in words(line)) for line in self.lines]
        self._words = "".join(spaced) + " "
        self._ends = list(accumulate(map(len, spaced)))

    def find(self, passage: str) -> int:
        """The line that has most of the passage's first words, or 0 if none has half."""
        found = [self._lines_with(triple) for triple in triples(words(passage)[:12])]
        if 2 * sum(map(bool, found)) > len(found):
            votes = Counter(number for numbers in found for number in numbers)
            return min(votes, key=lambda number: (-votes[number], number))
        passage = plain(passage)
        holding = [n for n, line in enumerate(self.lines, 1) if passage and passage in line]
        return min(holding, key=lambda number: len(self.lines[number - 1]), default=0)

    def _lines_with(self, phrase: Sequence[str]) -> set[int]:
        numbers, start = set(), -1
        while (start := self._words.find(f" {' '.join(phrase)} ", start + 1)) >= 0:
            numbers.add(bisect_right(self._ends, start) + 1)
        return numbers
