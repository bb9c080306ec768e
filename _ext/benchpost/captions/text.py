"""Edit the inline content of a caption."""

from __future__ import annotations

from docutils import nodes

from benchpost.core.nodes import embed, line_break

GRAPHICS = (nodes.image, embed, nodes.raw)
"""The classes of node that ``is_graphic`` may accept."""
_UNREAD = (nodes.image, nodes.comment, nodes.raw, nodes.system_message, embed)


def text_of(node: nodes.Node) -> str:
    """What a reader reads, with no alternative text or comment."""
    if isinstance(node, nodes.Text):
        return str(node)
    return "" if isinstance(node, _UNREAD) else "".join(map(text_of, node.children))


def is_graphic(node: nodes.Node) -> bool:
    """A picture, or what takes a picture's place: a video, a frame or an inline drawing."""
    if isinstance(node, nodes.raw):
        return node.astext().startswith("<svg")
    return isinstance(node, GRAPHICS)


def is_picture(node: nodes.Node) -> bool:
    return any(True for _ in node.findall(is_graphic)) and not text_of(node).strip()


def drop_start(node: nodes.Element, length: int) -> int:
    """Remove the first characters, and markup that they leave empty. Return how many are owed."""
    for child in list(node.children):
        if not length:
            break
        if isinstance(child, nodes.Text):
            rest, length = child[length:], max(length - len(child), 0)
            node.replace(child, [nodes.Text(rest)] if rest else [])
        elif isinstance(child, nodes.Element) and not isinstance(child, _UNREAD) and child.children:
            length = drop_start(child, length)
            if not child.children:
                node.remove(child)
    return length


def unwrap(node: nodes.Element) -> None:
    """Drop italics or bold around a whole caption: they only said that it is one."""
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
