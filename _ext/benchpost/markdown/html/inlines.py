"""Convert inline HTML elements, pictures and embedded media to inline tokens."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from markdown_it.common.normalize_url import normalizeLink

from benchpost.markdown.anchors import slugify
from benchpost.markdown.html.tags import HEADINGS, TABLE_PARTS
from benchpost.markdown.html.tree import COMMENT, TEXT
from benchpost.markdown.tokens import leaf, rewrap, wrap

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from markdown_it.token import Token

    from benchpost.markdown.html.tree import Element

_AS_MARKDOWN = {"b": "strong", "strong": "strong", "i": "em", "em": "em"}
_EMBEDS = frozenset({"audio", "embed", "iframe", "object", "video"})
_SPACE = re.compile(r"[ \t\n]+")

_LENGTH = re.compile(r"(\d+(?:\.\d+)?)\s*(%|em|rem|pt|cm|mm|in|px)?\s*;?", re.IGNORECASE)
_SCHEME = re.compile(r"prefers-color-scheme\s*:\s*(light|dark)")
_AS_MARKDOWN |= {"s": "s", "del": "s", "strike": "s", "sup": "sup", "sub": "sub"}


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
    """True if a reader would see something for this token."""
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
    """The inline tokens for an element and its content."""
    line = element.line
    if element.tag == TEXT:
        text = element.text if keep_space else _SPACE.sub(_one_space, element.text)
        return [leaf("text", line, text)]
    if element.tag == COMMENT:
        return [] if element.is_gap else [leaf("comment", line, element.text)]
    if element.origin and element.tag == "img":
        return [element.origin[0].copy()]
    if whole := _convert_whole(element):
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


def _convert_whole(element: Element) -> list[Token]:
    """The tokens for an element whose children are not converted one by one."""
    tag, line = element.tag, element.line
    if element.text:
        return [_embed(element) if tag in _EMBEDS else _verbatim(element)]
    if tag == "br":
        return [leaf("hardbreak", line)]
    if tag in {"img", "picture"}:
        pictures = [_image(element)] if tag == "img" else _picture(element)
        return [*anchors(element), *pictures]
    if tag in {"code", "tt", "kbd"} and all(child.tag == TEXT for child in element.children):
        token = leaf("code_inline", line, _SPACE.sub(" ", element.plain_text()))
        token.attrs = {"class": "kbd"} if tag == "kbd" else {}
        return [*anchors(element), *_styled(element, [token])]
    return []


def enclose(element: Element, inner: list[Token]) -> list[Token]:
    """Wrap tokens in the equivalent of an inline element."""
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


def _image(element: Element) -> Token:
    attributes = element.attributes
    declared = (part.partition(":") for part in attributes.get("style", "").split(";"))
    style = {name.strip().lower(): value.strip() for name, colon, value in declared if colon}
    token = leaf("image", element.line)
    token.children = [leaf("text", element.line, attributes.get("alt", ""))]
    token.attrs = {"src": (attributes.get("src") or _first_url(element)).strip()}
    token.attrs.update({key: attributes[key] for key in ("class", "title") if key in attributes})
    for side in ("width", "height"):
        if _LENGTH.fullmatch(style.get(side, "")):
            attributes[side] = style.pop(side)
        if length := _LENGTH.fullmatch(attributes.get(side, "").strip(" \"'")):
            unit = (length[2] or "").lower().replace("px", "")
            if side == "width" or unit != "%":
                token.attrs[side] = length[1] + unit
    if "width" not in token.attrs and str(token.attrs.get("height", "x"))[-1].isdigit():
        # As a bare attribute it would lose to the theme's "height: auto".
        token.attrs["height"] = f"{token.attrs['height']}px"
    if element.align in {"left", "right"}:
        token.attrs["align"] = element.align
    token.meta["is_decorative"] = attributes.get("alt") == ""
    token.meta["style"] = "; ".join(f"{name}: {value}" for name, value in style.items())
    return token


def _picture(element: Element) -> list[Token]:
    """All that a ``<picture>`` holds. Its sources apply to its first image."""
    parts = list(element.descendants())
    sources = [part for part in parts if part.tag == "source"]
    fallback = next((part for part in parts if part.tag == "img"), sources[0] if sources else None)

    def content(parent: Element) -> Iterator[Token]:
        for child in parent.children:
            if child is fallback:
                yield from _with_sources(child, sources)
            elif any(part is fallback for part in child.descendants()):
                yield from enclose(child, list(content(child)))
            elif child.tag != "source" and not child.is_blank:
                yield from convert(child)

    return list(content(element))


def _with_sources(fallback: Element, sources: list[Element]) -> list[Token]:
    """The image, or a light and a dark one."""
    base = fallback.origin[0] if fallback.origin else _image(fallback)
    schemes = ((_SCHEME.search(source.attributes.get("media", "")), source) for source in sources)
    urls = {scheme[1]: _first_url(source) for scheme, source in schemes if scheme}
    if not urls:
        return [base]
    variants = []
    for scheme in ("light", "dark"):
        variant = base.copy(attrs={**base.attrs, "src": urls.get(scheme) or base.attrs["src"]})
        variant.attrJoin("class", f"only-{scheme}")
        variants.append(variant)
    return variants


def _embed(element: Element) -> Token:
    """A video or frame: its HTML for browsers, and its URLs for other outputs to link to."""
    parts = [element, *element.descendants()]
    urls = [
        url for key in ("src", "data", "poster") for p in parts if (url := p.attributes.get(key))
    ]
    label = element.attributes.get("title") or element.attributes.get("aria-label", "")
    return leaf("embed", element.line, element.text, urls=urls, label=label)


def _verbatim(element: Element) -> Token:
    """Raw HTML, with the URL of any script or stylesheet that it loads."""
    attributes = element.attributes
    is_sheet = element.tag == "link" and "stylesheet" in attributes.get("rel", "").lower().split()
    url = attributes.get("href" if is_sheet else "src")
    return leaf("raw", element.line, element.text, urls=[url] if url else [])


def _first_url(element: Element) -> str:
    return re.split(r",\s|\s", element.attributes.get("srcset", "").strip())[0]
