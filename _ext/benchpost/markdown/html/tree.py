"""The parsed skeleton as a plain tree, no deeper than the limit."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from benchpost.markdown.html.skeleton import GAP, LINE, ORIGIN
from benchpost.markdown.html.tags import BLOCKS, OPAQUE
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


@dataclass
class Element:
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
    """``too_deep`` is the line, if any, from which elements could not keep their nesting."""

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
        """Divs that only align never nest: unclosed ones pile up by the hundred in real pages.

        Each stretch of content becomes one div with the alignment that is in force there.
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
