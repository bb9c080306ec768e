"""Write text and inline markup as Markdown that reads back as the same.

A README's news is written so, committed and later compared, so a change here makes users' READMEs
stale. The result must never contain ``<!--``, which could be taken for a marker.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING
from urllib.parse import quote

from benchpost.util.inline import Span, plain_text

if TYPE_CHECKING:
    from benchpost.util.inline import Inline

# An underscore inside a word, and an ampersand that starts no entity, mean nothing.
_MARKUP = re.compile(r"[\\`*\[\]~$]|(?<![^\W_])_|_(?![^\W_])|!\Z|:(?=[\w+-]+:)")
_MAY_BE_MARKUP = re.compile(r"[\\`*\[\]~$_!:&<]")  # Far quicker to search for.
_ENTITY = re.compile(r"&(?=#?\w+;|#?\w*\Z)")
_BLOCK_START = re.compile(r"\A(?:\d+(?=[.)])|(?=[-+#>=]))")
_DELIMITERS = {"em": "*", "strong": "**", "del": "~~"}


def markdown(inline: Inline) -> str:
    """Inline text as one line of Markdown, which parses back to the same text and links."""
    return as_line(_write(inline))


def as_line(text: str) -> str:
    """Markdown for a line of its own, where a leading ``#`` or ``1.`` would start a block."""
    return _BLOCK_START.sub(r"\g<0>\\", text.strip())


def _write(inline: Inline) -> str:
    parts = _joined(inline)
    written = []
    for index, part in enumerate(parts):
        if isinstance(part, str):
            written.append(escape(part))
        else:
            neighbours = [*parts[max(index - 1, 0) : index], *parts[index + 1 : index + 2]]
            written.append(_span(part, all(isinstance(each, str) for each in neighbours)))
    return "".join(written)


def _joined(inline: Inline) -> list[str | Span]:
    parts: list[str | Span] = []
    for part in inline:
        if isinstance(part, str) and parts and isinstance(parts[-1], str):
            parts[-1] += part
        else:
            parts.append(part)
    return parts


def _span(span: Span, stands_alone: bool) -> str:
    content, text = _write(span.children), plain_text(span.children)
    if span.tag == "a":
        return link(content, span.href)
    if span.tag == "br":
        return "<br>"
    if span.tag == "math":  # In GitHub's quoted form, which no neighbour can break.
        return f"$`{' '.join(text.split()).replace('<!--', '< !--')}`$"
    # Delimiters count only next to a letter, and can fuse with others; a tag always works.
    if stands_alone and text and all(isinstance(child, str) for child in span.children):
        if span.tag == "code" and not re.search("`|<!--", text) and text == text.strip():
            return f"`{text}`"
        if span.tag in _DELIMITERS and text[0].isalnum() and text[-1].isalnum():
            return f"{_DELIMITERS[span.tag]}{content}{_DELIMITERS[span.tag]}"
    return f"<{span.tag}>{content}</{span.tag}>"


def escape(text: str) -> str:
    """Text on one line, which Markdown reads as nothing but text unless it starts the line."""
    text = text.replace("\n", " ")
    if not _MAY_BE_MARKUP.search(text):
        return text
    return _MARKUP.sub(r"\\\g<0>", _ENTITY.sub("&amp;", text).replace("<", "&lt;"))


def link(text: str, url: str) -> str:
    """A link whose text is Markdown already."""
    url = re.sub(r"[\x00-\x20\x7f<>\\`]", lambda match: quote(match[0]), url)
    url = re.sub(r"[()]|&(?=#?\w+;)", r"\\\g<0>", url)
    return f"[{text}]({url})"
