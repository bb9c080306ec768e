"""Inline Markdown from outside pages, as standard nodes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from docutils import nodes

from benchpost.core.nodes import html_inline, line_break
from benchpost.util import formulas
from benchpost.util.inline import Span, Tag, plain_text
from benchpost.util.urls import ABSOLUTE

if TYPE_CHECKING:
    from pathlib import Path

NODES: dict[Tag, type[nodes.TextElement]] = {
    "em": nodes.emphasis,
    "strong": nodes.strong,
    "sub": nodes.subscript,
    "sup": nodes.superscript,
    "code": nodes.literal,
    "math": nodes.math,
}


def readable_text(node: nodes.Node) -> str:
    """The text of a title or the like, with its formulas spelled out in place of their TeX."""
    if isinstance(node, nodes.math) and node.get("mathml"):
        return formulas.as_text(node["mathml"])
    return "".join(map(readable_text, node.children)) if node.children else node.astext()


def place_formulas(root: nodes.Node, path: Path, line: int) -> None:
    """Have a broken formula reported where it is written, and not on the page that shows it."""
    for formula in root.findall(nodes.math):
        formula.source, formula.line = str(path), line


def badges(*labels: str | None) -> list[nodes.Node]:
    """A space and a small boxed label, for each label that is not empty."""
    boxes = (nodes.inline("", label, classes=["bp-badge"]) for label in labels if label)
    return [node for box in boxes for node in (nodes.Text(" "), box)]


def to_node(part: str | Span) -> nodes.Node:
    """The node for a piece of text whose links already have their final URLs."""
    if isinstance(part, str):
        return nodes.Text(part)
    children = map(to_node, part.children)
    match part.tag:
        case "a":
            is_local = not ABSOLUTE.match(part.href)
            return nodes.reference("", "", *children, refuri=part.href, internal=is_local)
        case "code":
            return nodes.literal("", plain_text(part.children))
        case "br":
            return line_break("", "\n")
        case "del":
            return html_inline("", "", *children, tag="del")
    return NODES[part.tag]("", "", *children)
