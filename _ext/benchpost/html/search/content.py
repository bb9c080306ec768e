"""What is searchable on a page, gathered in one pass over its doctree."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass, field
from html import unescape

from docutils import nodes
from sphinx import addnodes
from sphinx.util.index_entries import split_index_msg

from benchpost.core.inline import readable_text

_SPECIAL = (
    *(nodes.comment, nodes.raw, nodes.title, nodes.term, nodes.meta),
    *(addnodes.index, addnodes.desc_signature),
)
_NOT_TEXT = re.compile(r"<(script|style)\b.*?(?:</\1>|\Z)|<[^<>]*>", re.DOTALL | re.IGNORECASE)


@dataclass
class Passage:
    """The text from one place that a link can lead to, such as a heading, up to the next."""

    anchor: str = ""
    heading: str = ""
    parts: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        """One line for each block."""
        text = "".join(self.parts).replace("\0", "")  # docutils marks an escape with a null.
        return "\n".join(filter(None, map(str.strip, text.split("\n"))))


@dataclass
class Content:
    passages: list[Passage] = field(default_factory=lambda: [Passage()])
    headings: list[tuple[str, str | None]] = field(default_factory=list)
    """Each with its anchor; the page's title has none."""
    entries: set[tuple[str, str, bool]] = field(default_factory=set)
    """From ``{index}``: the text, its anchor, and whether it is a main entry."""

    def with_entries(self) -> list[Passage]:
        """The passages, and an empty one for each index entry that none of them stands for."""
        anchors = {passage.anchor for passage in self.passages}
        entries = sorted(entry for entry in self.entries if entry[1] not in anchors)
        return [*self.passages, *(Passage(anchor, text) for text, anchor, _ in entries)]


def gather(doctree: nodes.Element, language: str) -> Content:
    """The text, headings and index entries of a resolved page."""
    content = Content()
    passages = content.passages

    def visit(parent: nodes.Element) -> None:
        for node in parent.children:
            if not isinstance(node, nodes.Element):
                passages[-1].parts.append(node)  # type: ignore[arg-type]  # A Text is a str.
            elif "no-search" not in node.attributes["classes"] and (
                not isinstance(node, _SPECIAL) or _take_special(node, content, language)
            ):
                if isinstance(node, nodes.Inline):
                    visit(node)
                else:
                    passages[-1].parts.append("\n")
                    visit(node)
                    passages[-1].parts.append("\n")

    visit(doctree)
    return content


def _take_special(node: nodes.Element, content: Content, language: str) -> bool:
    """Say whether the node's children are text too."""
    passages = content.passages
    match node:
        case nodes.title() if not content.headings:
            content.headings.append((readable_text(node), None))
            passages[0].heading = readable_text(node)
        case nodes.title():
            anchor = next(iter(node.parent["ids"]), None)
            content.headings.append((readable_text(node), anchor))
            if not anchor:  # An admonition's, for one.
                return True
            passages.append(Passage(anchor, readable_text(node)))
        case addnodes.desc_signature() | nodes.term():
            if node["ids"]:
                name = ".".join(filter(None, map(node.get, ("module", "fullname"))))
                passages.append(Passage(node["ids"][0], name or node.astext()))
            return True
        case nodes.raw() if "html" in node.get("format", "").split():
            passages[-1].parts.append(unescape(_NOT_TEXT.sub(" ", node.astext())))
        case nodes.meta() if node.get("name") == "keywords":
            if node.get("lang", language) == language:
                passages[-1].parts.append(f"\n{node['content']}\n")
        case addnodes.index():
            for kind, value, anchor, main, _ in node["entries"]:
                with suppress(ValueError):  # Sphinx warns of it.
                    texts = split_index_msg(kind, value)
                    content.entries |= {(t.lower(), anchor or "", main == "main") for t in texts}
    return False
