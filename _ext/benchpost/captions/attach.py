"""Join a caption to its subject."""

from __future__ import annotations

from typing import TYPE_CHECKING

from docutils import nodes

if TYPE_CHECKING:
    from collections.abc import Sequence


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
