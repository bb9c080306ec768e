"""Text to index terms. ``query.js`` does the same to a query.

Chinese, Japanese and Korean are indexed by character and by pair of neighbours. That needs no
dictionary, and finds the words that no dictionary has.
"""

from __future__ import annotations

import re
import string
import sys
import unicodedata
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
# No language keeps these in a word, and without them there are far fewer spellings to remember.
_PUNCTUATION = str.maketrans(dict.fromkeys(string.punctuation.replace("_", ""), " "))


class Language(Protocol):
    def split(self, input: str) -> list[str]: ...
    def stem(self, word: str) -> str: ...
    def word_filter(self, word: str) -> bool: ...


class Vocabulary:
    """Finds terms, and remembers them: each spelling is split and stemmed once for a site."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._stems = cache(self._find_stems)

    def _find_stems(self, spelling: str) -> tuple[str, ...]:
        words = filter(self._language.word_filter, self._language.split(spelling))
        return tuple(sys.intern(self._language.stem(word)) for word in words)

    def terms(self, text: str) -> set[str]:
        terms: set[str] = set()
        if not text.isascii():
            text = _OTHER_WIDTH.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text)
            parts = re.split(_CJK_RUN, text)
            text = " ".join(parts[::2])
            for run in parts[1::2]:
                characters = run.replace("\n", "")
                terms.update(characters, map(add, characters, characters[1:]))
        spaced = text.lower().translate(_PUNCTUATION) if text.isascii() else text.lower()
        terms.update(chain.from_iterable(map(self._stems, set(spaced.split()))))
        return terms
