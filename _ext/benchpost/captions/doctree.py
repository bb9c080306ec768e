"""Helpers that read and edit captions and their subjects in a doctree."""

from __future__ import annotations

from typing import TYPE_CHECKING

from docutils import nodes

from benchpost.core.nodes import embed, line_break

if TYPE_CHECKING:
    from collections.abc import Sequence

GRAPHICS = (nodes.image, embed, nodes.raw)
"""The classes of node that ``is_graphic`` may accept."""
_NOT_TEXT = (nodes.image, nodes.comment, nodes.raw, nodes.system_message, embed)


def text_of(node: nodes.Node) -> str:
    """A node's visible text, without alternative text or comments."""
    if isinstance(node, nodes.Text):
        return str(node)
    return "" if isinstance(node, _NOT_TEXT) else "".join(map(text_of, node.children))


def is_graphic(node: nodes.Node) -> bool:
    """A picture, or what takes a picture's place: a video, a frame or an inline drawing."""
    if isinstance(node, nodes.raw):
        return node.astext().startswith("<svg")
    return isinstance(node, GRAPHICS)


def is_picture(node: nodes.Node) -> bool:
    """True if a node holds a graphic and no text."""
    return any(True for _ in node.findall(is_graphic)) and not text_of(node).strip()


def drop_start(node: nodes.Element, length: int) -> int:
    """Remove the first ``length`` characters and any emptied markup. Return how many remain."""
    for child in list(node.children):
        if not length:
            break
        if isinstance(child, nodes.Text):
            rest, length = child[length:], max(length - len(child), 0)
            node.replace(child, [nodes.Text(rest)] if rest else [])
        elif (
            isinstance(child, nodes.Element) and not isinstance(child, _NOT_TEXT) and child.children
        ):
            length = drop_start(child, length)
            if not child.children:
                node.remove(child)
    return length


def unwrap(node: nodes.Element) -> None:
    """Remove italics or bold that surround a whole caption."""
    while True:
        shown = [child for child in node.children if text_of(child).strip()]
        if len(shown) != 1 or not isinstance(shown[0], nodes.emphasis | nodes.strong):
            return
        node.replace(shown[0], shown[0].children)


def trim(node: nodes.Element) -> None:
    """Remove space and line breaks at both ends."""
    for end in (0, -1):
        while node.children and isinstance(node[end], nodes.Text | line_break):
            if node[end].astext().strip():
                break
            node.pop(end)


def attach_caption(content: Sequence[nodes.Node], caption: nodes.TextElement) -> nodes.Element:
    """The content as a table with a title, or as a figure. The caller puts it in the tree."""
    first = content[0]
    if (
        len(content) == 1
        and isinstance(first, nodes.table)
        and not isinstance(first[0], nodes.title)
    ):
        first.insert(0, _retyped(caption, nodes.title))
        return first
    figure = nodes.figure("", _one_node(content), _retyped(caption, nodes.caption))
    figure.source, figure.line = first.source, first.line
    return figure


def _retyped(caption: nodes.TextElement, kind: type[nodes.TextElement]) -> nodes.TextElement:
    node = kind(caption.rawsource, "", *caption.children)
    node.source, node.line = caption.source, caption.line
    return node


def _one_node(content: Sequence[nodes.Node]) -> nodes.Node:
    """Writers take every child of a figure but the first for its caption."""
    if len(content) > 1:
        return nodes.container("", *content)
    node = content[0]
    if isinstance(node, nodes.paragraph) and not any(node[key] for key in ("ids", "classes")):
        shown = [c for c in node.children if not isinstance(c, nodes.Text) or c.strip()]
        if len(shown) == 1 and isinstance(shown[0], nodes.image):
            return shown[0]
    return node
