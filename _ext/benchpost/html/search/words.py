"""Text to index terms. ``scripts/words.js`` does the same to a query.

Chinese, Japanese and Korean are indexed by character and by pair of neighbours. That needs no
dictionary, and finds the words that no dictionary has.
"""

from __future__ import annotations

import re
import string
import sys
import unicodedata
from collections import Counter
from functools import cache
from itertools import chain
from operator import add
from typing import Protocol

CJK = (
    "\u3005-\u3007\u3041-\u3096\u309d-\u309f\u30a1-\u30fa\u30fc-\u30ff\u31f0-\u31ff"  # Kana
    "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"  # Han
    "\uac00-\ud7a3"  # Hangul
)
# A line break or a change of emphasis does not end a word in these scripts.
_CJK_RUN = f"([{CJK}][{CJK}\n]*)"  # Slow to compile, and many sites never need it.
_OTHER_WIDTH = re.compile("[\uff01-\uff9f]+")
# No term keeps these, and without them there are far fewer spellings to remember.
_PUNCTUATION = str.maketrans(dict.fromkeys(set(string.punctuation) - set("_+-"), " "))
_NAME = re.compile(r"\w+(?:-\w+)*(?:\+\+)?")
_PART = re.compile(r"[^\W_]+")
_DOTTED_NUMBER = re.compile(r"(v?)(\d+(?:\.\d+)+)")
_MOST_DIGITS = 4
_LONGEST_TERM = 80

_INVISIBLE = re.compile("[\\u00ad\\u2060\\ufeff]")  # Hints for breaking lines.
_ACCENT = re.compile("[\\u0300-\\u036f]")

PLAIN_LETTERS = dict(zip("đðħıłøŧ", "ddhilot", strict=True)) | {"ß": "ss", "æ": "ae", "œ": "oe"}
"""How people type the letters that Unicode does not split into a base and an accent."""
_TO_PLAIN_LETTERS = str.maketrans(PLAIN_LETTERS)


def as_seen(text: str) -> str:
    """Text without invisible characters, and with one spelling for each accented letter."""
    return text if text.isascii() else unicodedata.normalize("NFC", _INVISIBLE.sub("", text))


def _without_accents(word: str) -> str:
    letters = _ACCENT.sub("", unicodedata.normalize("NFKD", word))
    return unicodedata.normalize("NFC", letters).translate(_TO_PLAIN_LETTERS)


class Language(Protocol):
    def stem(self, word: str) -> str: ...
    def word_filter(self, word: str) -> bool: ...


class Vocabulary:
    """Finds terms, and remembers them: each spelling is split and stemmed once for a site."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._stems = cache(self._find_stems)

    def _find_stems(self, spelling: str) -> tuple[str, ...]:
        """``zero-3`` gives its parts and ``zero3``; ``a_b`` and ``zero++`` keep their signs."""
        if spelling.isalpha():
            words = [spelling]
        else:
            names = _NAME.findall(spelling)
            wholes = [name.replace("-", "") for name in names if not name.isalnum()]
            words = [*wholes, *_PART.findall(spelling)]
        # A stemmer needs the accents, and a reader may leave them out.
        words += [plain for w in words if not w.isascii() and (plain := _without_accents(w)) != w]
        return tuple(sys.intern(self._language.stem(w)) for w in words if self._is_term(w))

    def _is_term(self, word: str) -> bool:
        if word.isdigit():
            return len(word) <= _MOST_DIGITS
        return len(word) <= _LONGEST_TERM and self._language.word_filter(word)

    def terms(self, text: str) -> Counter[str]:
        """How often each term occurs."""
        terms: Counter[str] = Counter()
        text = text.lower()
        if not text.isascii():
            text = _ACCENT.sub("", text)  # Those that belong to no letter would split a word.
            text = _OTHER_WIDTH.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text)
            parts = re.split(_CJK_RUN, text)
            text = " ".join(parts[::2])
            for run in parts[1::2]:
                characters = run.replace("\n", "")
                terms.update(chain(characters, map(add, characters, characters[1:])))
        terms.update(_versions(text))
        spaced = text.translate(_PUNCTUATION) if text.isascii() else text
        terms.update(chain.from_iterable(map(self._stems, spaced.split())))
        return terms


def _versions(text: str) -> list[str]:
    """``v4.7`` and ``4.7.2``, without the ``v``. A mere decimal is indexed only by its parts."""
    found = _DOTTED_NUMBER.findall(text)
    return [n for v, n in found if (v or n.count(".") > 1) and len(n) <= _LONGEST_TERM]
