"""The Markdown of a news item, as a small tree that the site and the README both render."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from functools import cache
from typing import TYPE_CHECKING, Literal, TypeAlias

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from markdown_it import MarkdownIt
    from markdown_it.token import Token

MAX_DEPTH = 16

Tag: TypeAlias = Literal["a", "em", "strong", "del", "sub", "sup", "code", "br", "img"]

_TAGS: dict[str, Tag] = {
    "a": "a",
    "em": "em",
    "strong": "strong",
    "del": "del",
    "sub": "sub",
    "sup": "sup",
    "i": "em",
    "b": "strong",
    "s": "del",
    "code": "code",
    "br": "br",
    "img": "img",
}
_HTML_TAG = re.compile(r"<(/?)(\w+)[\s/>]")


@dataclass(frozen=True)
class Span:
    """Marked-up text. A link (``a``) or picture (``img``) has an ``href``."""

    tag: Tag
    children: Inline = ()
    href: str = ""


Inline: TypeAlias = tuple[str | Span, ...]


def parse(markdown: str) -> Inline:
    """Read a line of Markdown. HTML other than simple inline tags stays text."""
    builder = _Builder()
    lines = re.sub(r"\n\s*\n", "<br>", markdown.strip())
    for token in _parser().parseInline(lines)[0].children or ():
        builder.feed(token)
    return builder.finish()


def plain_text(inline: Inline) -> str:
    return "".join(
        part if isinstance(part, str) else " " if part.tag == "br" else plain_text(part.children)
        for part in inline
    )


def spans(inline: Inline, tag: Tag) -> Iterator[Span]:
    for part in inline:
        if isinstance(part, Span):
            if part.tag == tag:
                yield part
            yield from spans(part.children, tag)


def map_links(inline: Inline, new_href: Callable[[str], str]) -> Inline:
    """The same text with other addresses. A link whose address becomes "" is left as text."""
    parts: list[str | Span] = []
    for part in inline:
        if isinstance(part, str):
            parts.append(part)
            continue
        children = map_links(part.children, new_href)
        href = new_href(part.href) if part.tag == "a" else ""
        is_unlinked = part.tag in ("a", "img") and not href
        parts += children if is_unlinked else [replace(part, children=children, href=href)]
    return tuple(parts)


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.gfm_autolink import gfm_autolink_plugin

    from benchpost.markdown.rules.emoji import replace_shortcodes

    class Parser(MarkdownIt):
        # Links are judged later, where a refusal can be reported.
        def validateLink(self, url: str) -> bool:  # noqa: N802
            return True

        def normalizeLink(self, url: str) -> str:  # noqa: N802
            return url

    parser = Parser("commonmark").enable("strikethrough").use(gfm_autolink_plugin)
    parser.core.ruler.push("emoji", replace_shortcodes)
    return parser


@dataclass
class _Open:
    tag: Tag | None
    href: str = ""
    children: list[str | Span] = field(default_factory=list)


class _Builder:
    """Nests tokens, forgiving the unclosed and stray tags that browsers forgive."""

    def __init__(self) -> None:
        self.stack = [_Open(None)]

    def feed(self, token: Token) -> None:
        if token.type == "html_inline":
            self.html(token.content)
        elif token.nesting > 0:
            self.open(_TAGS[token.tag], str(token.attrs.get("href", "")))
        elif token.nesting < 0:
            self.close(_TAGS[token.tag])
        elif token.type == "code_inline":
            self.add(Span("code", (token.content,)))
        elif token.type == "image":
            self.add(Span("img", (token.content,), str(token.attrs["src"])))
        elif token.type == "hardbreak":
            self.add(Span("br"))
        else:
            self.add(" " if token.type == "softbreak" else token.content)

    def html(self, source: str) -> None:
        match = _HTML_TAG.match(source)
        tag = _TAGS.get(match[2].lower()) if match else None
        if not match or not tag:
            self.add("" if source.startswith("<!--") else source)
        elif match[1]:
            self.close(tag)
        elif tag == "br":
            self.add(Span("br"))
        elif tag == "img":
            self.add(Span("img", (_attribute(source, "alt"),), _attribute(source, "src")))
        else:
            self.open(tag, _attribute(source, "href") if tag == "a" else "")

    def add(self, part: str | Span) -> None:
        children = self.stack[-1].children
        if isinstance(part, str) and children and isinstance(children[-1], str):
            children[-1] += part
        elif part:
            children.append(part)

    def open(self, tag: Tag, href: str) -> None:
        if tag == "a":
            self.close(tag)  # Links cannot nest.
        if len(self.stack) <= MAX_DEPTH:
            self.stack.append(_Open(tag, href))

    def close(self, tag: Tag) -> None:
        if any(each.tag == tag for each in self.stack):
            while self.pop() != tag:
                pass

    def pop(self) -> Tag:
        closed = self.stack.pop()
        assert closed.tag
        self.add(Span(closed.tag, tuple(closed.children), closed.href))
        return closed.tag

    def finish(self) -> Inline:
        while len(self.stack) > 1:
            self.pop()
        return tuple(self.stack[0].children)


def _attribute(start_tag: str, name: str) -> str:
    from selectolax.lexbor import LexborHTMLParser

    element = LexborHTMLParser(start_tag).css_first(f"[{name}]")
    return (element and element.attributes[name]) or ""
