"""The text that a reader takes for sentences."""

from __future__ import annotations

from docutils import nodes


def prose(node: nodes.Node) -> str:
    """A node's text, with "…" for its code, maths, raw output and comments."""
    if isinstance(node, nodes.literal | nodes.math | nodes.raw | nodes.comment):
        return "…"
    return node if isinstance(node, nodes.Text) else "".join(map(prose, node.children))
