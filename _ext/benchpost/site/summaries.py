"""Summaries and reading times, from text."""

from __future__ import annotations

import math
import re
from dataclasses import replace
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from benchpost.site.model import Span

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from markdown_it import MarkdownIt

    from benchpost.site.model import Excerpt, Style

MAX_WIDTH = 320
"""Of a summary that is taken from the first paragraph. A CJK character counts twice."""
MAX_WRITTEN = 5000
WORDS_A_MINUTE = 230
CHARACTERS_A_MINUTE = 400

_UNSPACED = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f]+")
_WIDE = re.compile(r"[\u2e80-\ud7ff\uf900-\ufaff\uff00-\uff60\U00020000-\U0003134f]")
_SENTENCE_END = re.compile(r"(?<=[\w)\]”]{2}[.!?])(?<!\bal\.)(?<!\bvs\.)(?=\s+[A-Z])|(?<=[。！？])")
_STYLES: dict[str, Style] = {
    "strong": "strong",
    "b": "strong",
    "em": "emphasis",
    "i": "emphasis",
    "code": "literal",
    "sub": "subscript",
    "sup": "superscript",
}
_TAG = re.compile(r"<(/?)(\w+)([^>]*)>")
_HREF = re.compile(r"""\bhref\s*=\s*["']?([^"'\s>]+)""")
_SILENT_TAGS = frozenset({"a", "br", "p", "div", "span", "img", "u", "center", "small", *_STYLES})


def minutes_to_read(text: str) -> int:
    characters = 0 if text.isascii() else sum(map(len, _UNSPACED.findall(text)))
    spaced = _UNSPACED.sub(" ", text) if characters else text
    minutes = len(spaced.split()) / WORDS_A_MINUTE + characters / CHARACTERS_A_MINUTE
    return max(1, math.floor(minutes + 0.5))


def width(text: str) -> int:
    return len(text) + len(_WIDE.findall(text))


def tidy(spans: Iterable[Span]) -> tuple[Span, ...]:
    """Make one line of them, and join the neighbours that look alike."""
    result: list[Span] = []
    for span in spans:
        text = re.sub(r"\s+", " ", span.text)
        if not result or result[-1].text.endswith(" "):
            text = text.lstrip()
        if result and not span.role and replace(result[-1], text=text) == replace(span, text=text):
            text = result.pop().text + text
        if text or span.href:
            result.append(replace(span, text=text))
    while result and result[-1].text.endswith(" "):
        last = result.pop()
        result += [replace(last, text=last.text.rstrip())] if last.text.strip() else []
    return tuple(result)


def shorten(spans: tuple[Span, ...]) -> tuple[Span, ...]:
    """Cut at the end of a sentence, or else of a word."""
    text = "".join(span.text for span in spans)[: MAX_WIDTH + 1]
    if width(text) <= MAX_WIDTH:
        return spans
    limit = MAX_WIDTH
    while (excess := width(text[:limit]) - MAX_WIDTH) > 0:
        limit -= (excess + 1) // 2
    ends = [m.start() for m in _SENTENCE_END.finditer(text) if limit // 3 <= m.start() <= limit]
    space = text.rfind(" ", limit * 3 // 4, limit)
    room = ends[-1] if ends else space if space > 0 else limit
    kept = []
    for span in spans:
        is_cut = len(span.text) > room
        if not (is_cut and ("math" in span.styles or span.role)):
            kept.append(replace(span, text=span.text[:room]))
        room -= len(span.text)
        if room <= 0:
            break
    return tidy([*kept, Span("" if ends else "…")])


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    return MarkdownIt("commonmark").use(dollarmath_plugin, allow_space=False, allow_digits=False)


@lru_cache(maxsize=4096)
def from_markdown(text: str) -> Excerpt:
    """A summary as front matter gives it."""
    if not text:
        return ()
    is_plain = not re.search(r"[\\`*_\[<&$]", text)
    spans = (Span(text),) if is_plain else tidy(_read_markdown(text[:MAX_WRITTEN]))
    return (spans,) if spans else ()


def _read_markdown(text: str) -> Iterator[Span]:
    from html import unescape

    styles: dict[Style, None] = {}
    href = ""
    for token in _parser().parseInline(text)[0].children or ():
        name, opens, address = token.tag, token.nesting == 1, str(token.attrGet("href") or "")
        tag = _TAG.fullmatch(token.content) if token.type == "html_inline" else None
        if tag and tag[2].lower() in _SILENT_TAGS:
            name, opens = tag[2].lower(), not tag[1]
            address = unescape(found[1]) if (found := _HREF.search(tag[3])) else ""
        elif not token.nesting:
            own: dict[str, Style] = {"code_inline": "literal", "math_inline": "math"}
            style = [own[token.type]] if token.type in own else []
            yield Span(token.content or " " * ("break" in token.type), (*styles, *style), href)
            continue
        if name == "a":
            href = address
        elif name in _STYLES and opens:
            styles[_STYLES[name]] = None
        elif name in _STYLES:
            styles.pop(_STYLES[name], None)
        elif name in ("br", "p", "div"):
            yield Span(" ")
