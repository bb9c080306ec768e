"""How much text a block holds. It spares ``keep`` in ``elements.typ`` measuring the small ones."""

from __future__ import annotations

from typing import NamedTuple

from docutils import nodes

from benchpost.core import nodes as own
from benchpost.pdf import wrapping

_STARTS_LINE = (nodes.paragraph, nodes.title, nodes.rubric, own.summary, own.line_break)
_PLAIN = (nodes.Text, nodes.Inline, nodes.bullet_list, nodes.enumerated_list, nodes.list_item)
_ANY_HEIGHT = (nodes.image, nodes.math, nodes.raw)


class Bulk(NamedTuple):
    """The lines that a text has before it wraps, and the width of them all in characters."""

    lines: int
    characters: int


def bulk(node: nodes.Element) -> Bulk | None:
    """That of a node's content, or ``None`` if more than text decides its height."""
    lines = 0
    for part in node.findall(include_self=False):
        if isinstance(part, _STARTS_LINE):
            lines += 1
        elif isinstance(part, _ANY_HEIGHT) or not isinstance(part, _PLAIN):
            return None
    return Bulk(max(lines, 1), wrapping.columns(node.astext()))
