"""Parse the skeleton into a tree of limited depth, and rearrange it to fit a doctree."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import TYPE_CHECKING

from benchpost.markdown.html.skeleton import GAP, LINE, ORIGIN
from benchpost.markdown.html.tags import BLOCKS, HEADINGS, OPAQUE, TABLE_PARTS
from benchpost.markdown.tokens import MAX_NESTING, line_of

if TYPE_CHECKING:
    from collections.abc import Iterator

    from markdown_it.token import Token
    from selectolax.lexbor import LexborNode

    from benchpost.markdown.html.skeleton import Skeleton

TEXT, COMMENT = "-text", "-comment"

_KEPT_WHOLE = OPAQUE | {"audio", "embed", "iframe", "video"}
_ALIGNS = frozenset({"left", "center", "right"})
_TEXT_ALIGN = re.compile(r"\s*text-align\s*:\s*(left|center|right)\s*;?\s*", re.IGNORECASE)

_LAYOUT = frozenset({"article", "center", "div", "header", "hgroup", "main", "section"})


@dataclass
class Element:
    """An HTML element, text or comment. ``origin`` holds the Markdown that it stands for."""

    tag: str
    line: int
    attributes: dict[str, str] = field(default_factory=dict)
    children: list[Element] = field(default_factory=list)
    text: str = ""
    """The content of text or a comment, or the HTML of an element that is kept whole."""
    origin: list[Token] = field(default_factory=list)
    align: str = ""
    holds_blocks: bool = False

    @property
    def is_block(self) -> bool:
        is_custom_block = "-" in self.tag[1:] and self.holds_blocks
        return self.tag in BLOCKS or is_custom_block

    @property
    def is_gap(self) -> bool:
        return self.tag == COMMENT and self.text == GAP

    @property
    def is_blank(self) -> bool:
        return self.is_gap or (self.tag == TEXT and not self.text.strip(" \t\n"))

    def descendants(self) -> Iterator[Element]:
        for child in self.children:
            yield child
            yield from child.descendants()

    def plain_text(self) -> str:
        if self.origin and not self.children:
            if self.origin[0].type == "image":
                return ""
            return "".join(token.content for token in self.origin)
        if self.tag in {TEXT, "br"}:
            return self.text or "\n"
        return "".join(child.plain_text() for child in self.children)


class TreeReader:
    """Parses a skeleton. ``too_deep`` is the line, if any, at which the depth limit was hit."""

    def __init__(self, skeleton: Skeleton, line: int) -> None:
        self.skeleton = skeleton
        self.line = line
        self.too_deep: int | None = None

    def read(self) -> Element:
        from selectolax.lexbor import LexborHTMLParser

        body = LexborHTMLParser(self.skeleton.html()).body
        assert body is not None
        return self.with_children(Element("body", self.line), body, depth=0)

    def with_children(self, parent: Element, node: LexborNode, depth: int) -> Element:
        """Add a parsed node's children to ``parent``, and return it.

        Divs that only set alignment are flattened, because real pages leave hundreds of them
        unclosed. Each run of content becomes one div with the alignment that applies to it.
        """
        group = parent
        pending: list[tuple[LexborNode | None, str | None]] = [(node.child, None)]
        while pending:
            child, align = pending.pop()
            if child is None:
                group = parent
                continue
            pending.append((child.next, align))
            element = self.element(child)
            if element.tag in {"div", "center"} and not element.attributes:
                pending.append((child.child, element.align or align or ""))
                group = parent
            elif depth >= MAX_NESTING and child.child is not None:
                self.too_deep = self.line if self.too_deep is None else self.too_deep
                pending.append((child.child, align))
            else:
                if align is not None and group is parent:
                    group = Element("div", element.line, align=align)
                    parent.children.append(group)
                group.children.append(self.with_children(element, child, depth + 1))
        parent.holds_blocks = any(c.is_block or c.holds_blocks for c in parent.children)
        return parent

    def element(self, node: LexborNode) -> Element:
        if node.tag == TEXT:
            text = Element(TEXT, self.line, text=node.text_content or "")
            self.line += text.text.count("\n")
            return text
        if node.tag == COMMENT:
            return Element(COMMENT, self.line, text=node.comment_content or "")
        attributes = {name: value or "" for name, value in node.attributes.items()}
        index, line = attributes.pop(ORIGIN, ""), attributes.pop(LINE, "")
        origins = self.skeleton.origins
        origin = origins[int(index)] if index.isdecimal() and int(index) < len(origins) else []
        self.line = line_of(origin[0]) if origin else int(line) if line.isdecimal() else self.line
        element = Element(node.tag or "span", self.line, attributes, origin=origin)
        if element.tag in _KEPT_WHOLE and ORIGIN not in (html := node.html or ""):
            element.text = re.sub(f' {LINE}="\\d+"|<!--{GAP}-->', "", html)
        element.align = _take_alignment(element)
        attributes.pop("markdown", None)
        return element


def _take_alignment(element: Element) -> str:
    attributes = element.attributes
    align = attributes.pop("align", "center" if element.tag == "center" else "").strip().lower()
    if styled := _TEXT_ALIGN.fullmatch(attributes.get("style", "")):
        align = styled[1].lower()
        del attributes["style"]
    return {"middle": "center", "justify": "left"}.get(align, align if align in _ALIGNS else "")


def lift_blocks(elements: list[Element]) -> Iterator[Element]:
    """Turn ``<a><div>x</div></a>`` into ``<div><a>x</a></div>``: text cannot hold blocks."""
    for element in elements:
        if not element.holds_blocks or element.text:
            yield element
        elif _is_structure(element):
            yield replace(element, children=list(lift_blocks(element.children)))
        else:
            yield from push_down(element, list(lift_blocks(element.children)))


def push_down(wrapper: Element, elements: list[Element]) -> Iterator[Element]:
    """Put a copy of a text-level element around each run of text."""
    for is_structure, group in groupby(elements, _is_structure):
        members = list(group)
        if is_structure:
            for block in members:
                yield replace(block, children=list(push_down(wrapper, block.children)))
        elif not all(member.is_blank for member in members):
            yield replace(wrapper, children=members, holds_blocks=False)


def _is_structure(element: Element) -> bool:
    return element.is_block or element.tag in TABLE_PARTS


def lift_headings(elements: list[Element]) -> Iterator[Element]:
    """Close and reopen containers around headings, as only an outermost one starts a section."""
    for element in elements:
        if not _is_split(element):
            yield element
            continue
        children = list(lift_headings(element.children))
        if "id" in element.attributes and all(c.tag in HEADINGS or c.is_blank for c in children):
            yield replace(element, tag="a", children=[], holds_blocks=False)
        for is_heading, group in groupby(children, lambda child: child.tag in HEADINGS):
            members = list(group)
            if is_heading:
                yield from members
            elif not all(member.is_blank for member in members):
                yield replace(element, children=members)


def _is_split(element: Element) -> bool:
    """True if a container is split at its headings. A styled card with an HTML heading is not."""
    if element.tag not in _LAYOUT:
        return False
    if not element.attributes:
        return True
    has_markdown_heading = any(e.origin and e.tag in HEADINGS for e in element.children)
    return has_markdown_heading or any(e.tag == "h1" for e in element.descendants())
