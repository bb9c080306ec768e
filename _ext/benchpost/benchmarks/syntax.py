"""The small language of options: lists, quoted names, ``as`` and ``name = value``."""

from __future__ import annotations

import re

_QUOTED = re.compile(r'"[^"]*"')
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_MAX_DEPTH = 20


def _masked(text: str) -> str:
    """The text with whatever is quoted or bracketed blanked out."""

    def blank(match: re.Match[str]) -> str:
        return "\0" * len(match[0])

    text = _QUOTED.sub(blank, text)
    for _ in range(_MAX_DEPTH):
        text, count = _BRACKETED.subn(blank, text)
        if not count:
            break
    return text


def split(text: str, separator: str = ",") -> list[str]:
    """The non-empty items of a list, still quoted."""
    items, start = [], 0
    for piece in _masked(text).split(separator):
        items.append(text[start : start + len(piece)].strip())
        start += len(piece) + len(separator)
    return [item for item in items if item]


def cut(text: str, word: str, *, last: bool = False) -> tuple[str, str]:
    """What stands before and after a word such as `` as ``; without one, the text and ""."""
    masked = _masked(text)
    at = masked.rfind(word) if last else masked.find(word)
    return (text.strip(), "") if at < 0 else (text[:at].strip(), text[at + len(word) :].strip())


def is_quoted(text: str) -> bool:
    return re.fullmatch(r'"(?:[^"]|"")*"', text) is not None


def unquote(text: str) -> str:
    return text[1:-1].replace('""', '"') if is_quoted(text) else text


def renaming(item: str) -> tuple[str, str]:
    """``old as new`` as the old name, still quoted, and the new one or ""."""
    old, new = cut(item, " as ", last=True)
    return old, unquote(new)


def assignments(text: str) -> list[tuple[str, str]]:
    """``lower, Accuracy = higher`` as (name, value) pairs. The name of a bare value is ""."""
    pairs = (cut(item, "=", last=True) for item in split(text))
    return [(name, unquote(value)) if value else ("", unquote(name)) for name, value in pairs]
