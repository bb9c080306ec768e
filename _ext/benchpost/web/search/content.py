"""What is searchable on a page, gathered in one pass over its doctree."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass, field

from docutils import nodes
from sphinx import addnodes
from sphinx.util.index_entries import split_index_msg

_SPECIAL = (nodes.comment, nodes.raw, nodes.title, nodes.meta, addnodes.index)
_NOT_TEXT = re.compile(r"<(script|style)\b.*?(?:</\1>|\Z)|<[^<>]*>", re.DOTALL | re.IGNORECASE)


@dataclass
class Content:
    texts: list[str] = field(default_factory=list)
    headings: list[tuple[str, str | None]] = field(default_factory=list)
    """Each with its anchor; the page's title has none."""
    entries: set[tuple[str, str, bool]] = field(default_factory=set)
    """From ``{index}``: the text, its anchor, and whether it is a main entry."""


def gather(doctree: nodes.Element, language: str) -> Content:
    content = Content()
    keep = content.texts.append

    def visit(parent: nodes.Element) -> None:
        for node in parent.children:
            if not isinstance(node, nodes.Element):
                keep(node)  # type: ignore[arg-type]  # A Text is a str.
            elif "no-search" not in node.attributes["classes"] and (
                not isinstance(node, _SPECIAL) or _take_special(node, content, language)
            ):
                visit(node)

    visit(doctree)
    return content


def _take_special(node: nodes.Element, content: Content, language: str) -> bool:
    """Say whether the node's children are text too."""
    match node:
        case nodes.title():
            anchors = node.parent["ids"] if content.headings else []
            content.headings.append((node.astext(), anchors[0] if anchors else None))
        case nodes.raw() if "html" in node.get("format", "").split():
            content.texts.append(_NOT_TEXT.sub(" ", node.astext()))
        case nodes.meta() if node.get("name") == "keywords":
            if node.get("lang", language) == language:
                content.texts.append(node["content"])
        case addnodes.index():
            for kind, value, anchor, main, _ in node["entries"]:
                with suppress(ValueError):  # Sphinx warns of it.
                    texts = split_index_msg(kind, value)
                    content.entries |= {(t.lower(), anchor or "", main == "main") for t in texts}
    return isinstance(node, nodes.title)
