"""Markdown outside pages, as in ``summary:`` and ``news.yml``, read into a small tree."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import cache
from html import escape
from typing import TYPE_CHECKING, Literal, TypeAlias, get_args

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from markdown_it import MarkdownIt
    from markdown_it.token import Token
    from selectolax.lexbor import LexborNode

MAX_DEPTH = 16

Tag: TypeAlias = Literal["a", "em", "strong", "del", "sub", "sup", "code", "math", "br", "img"]

_TAGS: dict[str | None, Tag] = {tag: tag for tag in get_args(Tag)}
_TAGS |= {"i": "em", "b": "strong", "s": "del", "strike": "del", "kbd": "code", "tt": "code"}
_IGNORED_TAGS = {"p": " ", "div": " ", "center": " ", "span": "", "small": "", "u": ""}
_HTML_TAG = re.compile(r"</?(?!math)(\w+)[\s/>]", re.IGNORECASE)
_MAY_BE_MARKUP = re.compile(r"[\\`*_\[<&$~:@\n]|www\.")


@dataclass(frozen=True)
class Span:
    """Marked-up text. Only a link (``a``) has an ``href``; a picture holds its alt text."""

    tag: Tag
    children: Inline = ()
    href: str = ""


Inline: TypeAlias = tuple[str | Span, ...]


def parse(markdown: str) -> Inline:
    """Read a line of Markdown by the rules of pages. HTML other than simple tags stays text."""
    text = re.sub(r"\n\s*\n", "<br>", markdown.strip())
    if not _MAY_BE_MARKUP.search(text):
        return (text,) if text else ()
    from selectolax.lexbor import LexborHTMLParser

    # By way of HTML, so that unclosed and stray tags are forgiven as browsers forgive them.
    html = "".join(map(_as_html, _parser().parseInline(text)[0].children or ()))
    body = LexborHTMLParser(f"<body>{html.strip()}").body
    assert body
    return tuple(_read(body, MAX_DEPTH))


def plain_text(inline: Inline, *, struck: bool = True) -> str:
    """The text alone, with formulas between dollars. ``struck=False`` omits struck-out text."""
    forms = {"br": " ", "math": "${}$", "del": "{}" if struck else ""}
    return "".join(
        part
        if isinstance(part, str)
        else forms.get(part.tag, "{}").format(plain_text(part.children, struck=struck))
        for part in inline
    )


def spans(inline: Inline, tag: Tag) -> Iterator[Span]:
    """Every span with a tag, at any depth."""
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

    from benchpost.util import cjk, emoji, math_delimiters

    class Parser(MarkdownIt):
        # Links are judged later, where a refusal can be reported.
        def validateLink(self, url: str) -> bool:  # noqa: N802
            return True

        def normalizeLink(self, url: str) -> str:  # noqa: N802
            return url

    parser = Parser("commonmark").enable("strikethrough").use(gfm_autolink_plugin)
    parser.inline.ruler.before("escape", "math_inline", math_delimiters.inline_dollars)
    parser.inline.ruler.before("escape", "backslash_math", math_delimiters.inline_brackets)
    parser.inline.ruler.before("emphasis", "cjk_strong", cjk.strong)
    cjk.bound_autolinks(parser)
    parser.core.ruler.push("cjk_lines", cjk.join_lines)
    parser.core.ruler.push("emoji", emoji.replace_shortcodes)
    return parser


def _as_html(token: Token) -> str:
    if token.type == "html_inline":
        name = match[1].lower() if (match := _HTML_TAG.match(token.content)) else ""
        as_text = "" if token.content.startswith("<!--") else escape(token.content)
        return token.content if name in _TAGS else _IGNORED_TAGS.get(name, as_text)
    text, url = escape(token.content), escape(str(token.attrGet("href") or ""))
    if token.nesting:
        return f'<{token.tag} href="{url}">' if token.nesting > 0 else f"</{token.tag}>"
    if token.tag in ("code", "math"):
        return f"<{token.tag}>{text}</{token.tag}>"
    return {"image": f'<img alt="{text}">', "hardbreak": "<br>", "softbreak": " "}.get(
        token.type, text
    )


def _read(parent: LexborNode, depth: int) -> Iterator[str | Span]:
    for node in parent.iter(include_text=True):
        if (tag := _TAGS.get(node.tag)) and depth:
            alt = node.attributes.get("alt") or ""
            children = (alt,) if tag == "img" else tuple(_read(node, depth - 1))
            yield Span(tag, children, (node.attributes.get("href") or "") if tag == "a" else "")
        elif tag or node.tag == "-text":
            yield node.text()
