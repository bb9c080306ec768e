"""The text that a reader takes for sentences."""

from __future__ import annotations

from typing import TYPE_CHECKING

from docutils import nodes

if TYPE_CHECKING:
    from collections.abc import Iterator


def prose(node: nodes.Node) -> str:
    """A node's text, with "…" for its code, maths, raw output and comments."""
    if isinstance(node, nodes.literal | nodes.math | nodes.raw | nodes.comment):
        return "…"
    return node if isinstance(node, nodes.Text) else "".join(map(prose, node.children))


def passages(doctree: nodes.document) -> Iterator[nodes.Element]:
    """The paragraphs, headings, captions and terms."""
    kinds = (nodes.paragraph, nodes.title, nodes.caption, nodes.term)
    return (node for node in doctree.findall(nodes.Element) if isinstance(node, kinds))
