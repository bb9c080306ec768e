"""The tree's text-level elements as inline tokens."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from markdown_it.common.normalize_url import normalizeLink

from benchpost.markdown.html import media
from benchpost.markdown.html.tags import HEADINGS, TABLE_PARTS
from benchpost.markdown.html.tree import COMMENT, TEXT
from benchpost.markdown.slugs import slugify
from benchpost.markdown.tokens import leaf, rewrap, wrap

if TYPE_CHECKING:
    from collections.abc import Iterable

    from markdown_it.token import Token

    from benchpost.markdown.html.tree import Element

_AS_MARKDOWN = {"b": "strong", "strong": "strong", "i": "em", "em": "em"}
_AS_MARKDOWN |= {"s": "s", "del": "s", "strike": "s", "sup": "sup", "sub": "sub"}
_EMBEDS = frozenset({"audio", "embed", "iframe", "object", "video"})
_SPACE = re.compile(r"[ \t\n]+")


def phrase(elements: Iterable[Element]) -> list[Token]:
    """Inline tokens with no space or line break at either end."""
    tokens = [token for element in elements for token in convert(element)]
    for side, strip in ((tokens, str.lstrip), (tokens[::-1], str.rstrip)):
        for token in side:
            if token.type == "hardbreak":
                token.type = "text"
            if token.type == "text":
                token.content = strip(token.content, " \n")
            if is_visible(token):
                break
    return [token for token in tokens if token.content or token.type != "text"]


def is_visible(token: Token) -> bool:
    if token.type == "text":
        return bool(token.content.strip(" \n"))
    if token.nesting:  # An empty element may still draw an icon or a control.
        return bool(token.meta.get("attributes"))
    return token.type not in {"anchor", "comment", "hardbreak"}


def anchors(element: Element) -> list[Token]:
    """A target for each name that links can reach the element by."""
    keys = ("id", "name") if element.tag == "a" else ("id",)
    names = (element.attributes.get(key, "").strip() for key in keys)
    return [leaf("anchor", element.line, name) for name in names if name]


def convert(element: Element, *, keep_space: bool = False) -> list[Token]:
    line = element.line
    if element.tag == TEXT:
        text = element.text if keep_space else _SPACE.sub(_one_space, element.text)
        return [leaf("text", line, text)]
    if element.tag == COMMENT:
        return [] if element.is_gap else [leaf("comment", line, element.text)]
    if element.origin and element.tag == "img":
        return [element.origin[0].copy()]
    if whole := _as_a_whole(element):
        return whole
    inner = [token for child in element.children for token in convert(child, keep_space=keep_space)]
    if element.origin and element.tag == "hr":
        inner = [leaf("code_inline", line, element.plain_text())]
    if element.tag in HEADINGS:  # GitHub gives it an anchor even in a <summary>.
        inner.insert(0, leaf("anchor", line, slugify(element.plain_text().strip())))
    if element.is_block or element.tag in TABLE_PARTS:
        # In a heading or caption, a block can only be a line of its own.
        return [leaf("hardbreak", line), *anchors(element), *inner]
    return enclose(element, inner)


def _one_space(match: re.Match[str]) -> str:
    return "\n" if "\n" in match[0] else " "


def _as_a_whole(element: Element) -> list[Token]:
    """The tokens for an element whose children are not converted one by one."""
    tag, line = element.tag, element.line
    if element.text:
        return [media.embed(element) if tag in _EMBEDS else media.verbatim(element)]
    if tag == "br":
        return [leaf("hardbreak", line)]
    if tag in {"img", "picture"}:
        pictures = [media.image(element)] if tag == "img" else media.picture(element)
        return [*anchors(element), *pictures]
    if tag in {"code", "tt", "kbd"} and all(child.tag == TEXT for child in element.children):
        token = leaf("code_inline", line, _SPACE.sub(" ", element.plain_text()))
        token.attrs = {"class": "kbd"} if tag == "kbd" else {}
        return [*anchors(element), *_styled(element, [token])]
    return []


def enclose(element: Element, inner: list[Token]) -> list[Token]:
    """Put tokens inside a text-level element."""
    tag, line, attributes = element.tag, element.line, element.attributes
    if element.origin:
        return rewrap(element.origin[0], inner)
    if tag == "a" and "href" in attributes and any(map(is_visible, inner)):
        tokens = wrap("link", line, _unlinked(inner), "a")
        tokens[0].attrs = {"href": normalizeLink(attributes["href"].strip())}
        kept = ("class", "title", "target", "rel")
        tokens[0].attrs.update({key: attributes[key] for key in kept if key in attributes})
    elif tag == "a" or (tag == "span" and attributes.keys() <= {"id", "style"}):
        tokens = inner
    elif tag in _AS_MARKDOWN:
        tokens = wrap(_AS_MARKDOWN[tag], line, inner)
    else:
        return [*anchors(element), *wrap("html_span", line, inner, tag, attributes=attributes)]
    return [*anchors(element), *_styled(element, tokens)]


def _unlinked(tokens: list[Token]) -> list[Token]:
    return [token for token in tokens if token.type not in {"link_open", "link_close"}]


def _styled(element: Element, tokens: list[Token]) -> list[Token]:
    if style := element.attributes.get("style"):
        return wrap("html_span", element.line, tokens, "span", attributes={"style": style})
    return tokens
