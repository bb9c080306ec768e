"""Write news as Markdown for a README on GitHub.

The result is committed and later compared, so a change to how it is written makes users' READMEs
stale. It must never contain ``<!--``, which could be taken for a marker.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING
from urllib.parse import quote

from benchpost.util.inline import Span, plain_text

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

    from benchpost.news.items import Item
    from benchpost.news.query import Selection
    from benchpost.site.links.targets import Target
    from benchpost.util.inline import Inline

# An underscore inside a word, and an ampersand that starts no entity, mean nothing.
_MARKUP = re.compile(r"[\\`*\[\]~$]|(?<![^\W_])_|_(?![^\W_])|!\Z|:(?=[\w+-]+:)")
_ENTITY = re.compile(r"&(?=#?\w+;|#?\w*\Z)")
_BLOCK_START = re.compile(r"\A(?:\d+(?=[.)])|(?=[-+#>=]))")
_DELIMITERS = {"em": "*", "strong": "**", "del": "~~"}


def news_lines(selection: Selection, url_of: Callable[[Target], str], lang: str) -> list[str]:
    """The lines that go between two markers."""
    lines = list(_item_lines(selection.shown, url_of, lang))
    if folded := list(_item_lines(selection.folded, url_of, lang)):
        # The blank lines are what makes GitHub read Markdown inside the HTML.
        lines += [""] if lines else []
        lines += ["<details>", "<summary>More news</summary>", "", *folded, "", "</details>"]
    return lines


def _item_lines(items: Iterable[Item], url_of: Callable[[Target], str], lang: str) -> Iterator[str]:
    for item in items:
        date = (Span("strong", (item.date.format(lang),)), " · ") if item.date else ()
        yield f"- {markdown((*date, *item.line(url_of)))}"
        yield from (f"  {line}" for line in _item_lines(item.items, url_of, lang))


def markdown(inline: Inline) -> str:
    """Inline text as one line of Markdown, which parses back to the same text and links."""
    return _BLOCK_START.sub(r"\g<0>\\", _write(inline).strip())


def _write(inline: Inline) -> str:
    parts = _joined(inline)
    written = []
    for index, part in enumerate(parts):
        if isinstance(part, str):
            written.append(_escape(part))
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
        return f"[{content}]({_destination(span.href)})"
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


def _escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", _ENTITY.sub("&amp;", text).replace("<", "&lt;"))


def _destination(url: str) -> str:
    url = re.sub(r"[\x00-\x20\x7f<>\\`]", lambda match: quote(match[0]), url)
    return re.sub(r"[()]|&(?=#?\w+;)", r"\\\g<0>", url)
