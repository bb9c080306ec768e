"""What is searchable on a page, gathered in one pass over its doctree."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from html import unescape
from itertools import islice

from docutils import nodes
from sphinx import addnodes
from sphinx.util.index_entries import split_index_msg

from benchpost.core.inline import readable_text
from benchpost.html.search.words import as_seen

_SPECIAL = (
    *(nodes.comment, nodes.raw, nodes.title, nodes.term, nodes.meta),
    *(addnodes.index, addnodes.desc_signature, nodes.literal_block, nodes.doctest_block),
    *(nodes.math_block, nodes.paragraph),
)
_AFTER_A_TERM = re.compile(r"\s*(?:[:：–—(（]|-\s|$)")
_LONGEST_DEFINED_TERM = 60
_NOT_TEXT = re.compile(r"<(script|style)\b.*?(?:</\1>|\Z)|<[^<>]*>", re.DOTALL | re.IGNORECASE)


@dataclass
class Passage:
    """The text from one place that a link can lead to, such as a heading, up to the next."""

    anchor: str = ""
    heading: str = ""
    parts: list[str] = field(default_factory=list)
    code_blocks: list[str] = field(default_factory=list)
    defined: list[str] = field(default_factory=list)
    """The terms that it defines. Each starts a line of the text."""

    @cached_property
    def text(self) -> str:
        """The prose, with one line for each block."""
        return _tidy("".join(self.parts))

    @cached_property
    def code(self) -> str:
        return _tidy("\n".join(self.code_blocks))


def _tidy(text: str) -> str:
    text = as_seen(text.replace("\0", ""))  # docutils marks an escape with a null.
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


def _defined_term(block: nodes.Element) -> str:
    """The term that a block defines, as in ``**term**: meaning`` or a row's first cell, or ""."""
    if isinstance(block, nodes.term):
        return "" if block["ids"] else _tidy(block.astext())  # One with an id starts a passage.
    # MyST puts an empty text before emphasis.
    parts = (child for child in block.children if isinstance(child, nodes.Element) or child)
    lead, cell = next(parts, None), block.parent
    if not isinstance(lead, nodes.strong | nodes.emphasis | nodes.literal):
        return ""
    if isinstance(cell, nodes.entry) and cell is not cell.parent[0]:
        return ""
    term, rest = _tidy(lead.astext()), "".join(part.astext() for part in islice(parts, 2))
    is_set_apart = term.endswith((":", "：")) or _AFTER_A_TERM.match(rest)
    return term.rstrip(":：") if is_set_apart and len(term) <= _LONGEST_DEFINED_TERM else ""


def _take_special(node: nodes.Element, content: Content, language: str) -> bool:
    """Say whether the node's children are text too."""
    passages = content.passages
    match node:
        case nodes.paragraph() | nodes.term() if term := _defined_term(node):
            passages[-1].defined.append(term)
            return True
        case nodes.paragraph():
            return True
        case nodes.literal_block() | nodes.doctest_block() | nodes.math_block():
            passages[-1].code_blocks.append(node.astext())
        case nodes.title() if not content.headings:
            content.headings.append((readable_text(node), None))
            passages[0].heading = as_seen(readable_text(node))
        case nodes.title():
            anchor = next(iter(node.parent["ids"]), None)
            content.headings.append((readable_text(node), anchor))
            if not anchor:  # An admonition's, for one.
                return True
            passages.append(Passage(anchor, as_seen(readable_text(node))))
        case addnodes.desc_signature() | nodes.term():
            if node["ids"]:
                name = ".".join(filter(None, map(node.get, ("module", "fullname"))))
                passages.append(Passage(node["ids"][0], as_seen(name or node.astext())))
            return True
        case _:
            _take_hidden(node, content, language)
    return False


def _take_hidden(node: nodes.Element, content: Content, language: str) -> None:
    """Take the words of a node whose text is not what the page shows."""
    parts = content.passages[-1].parts
    match node:
        case nodes.raw() if "html" in node.get("format", "").split():
            parts.append(unescape(_NOT_TEXT.sub(" ", node.astext())))
        case nodes.meta() if node.get("name") == "keywords":
            if node.get("lang", language) == language:
                parts.append(f"\n{node['content']}\n")
        case addnodes.index():
            for kind, value, anchor, main, _ in node["entries"]:
                with suppress(ValueError):  # Sphinx warns of it.
                    texts = split_index_msg(kind, value)
                    content.entries |= {(t.lower(), anchor or "", main == "main") for t in texts}
