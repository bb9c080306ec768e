"""Inline markup in cells, options and captions, read by whichever parser reads the page."""

from __future__ import annotations

import re
from collections import defaultdict
from typing import TYPE_CHECKING

from docutils import nodes
from docutils.parsers.rst.states import RSTState
from sphinx.transforms import SphinxTransform

from benchpost.benchmarks.extension.store import Benchmarks
from benchpost.benchmarks.options import PROVENANCE
from benchpost.captions.numbering import caption_of
from benchpost.core import pipeline

if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

    from sphinx.application import Sphinx
    from sphinx.util.docutils import SphinxDirective

    from benchpost.benchmarks.options import Value

_PLAIN = re.compile(r"(?:[^\W_]|[ .,%±×+/()-])*")
_DETAIL = "bp-caption-detail"
_UNSAID = (nodes.footnote_reference, nodes.citation_reference, nodes.system_message, nodes.raw)


def literal_text(text: str) -> nodes.inline:
    """Text from a data file: ``--level`` must not become a dash."""
    return nodes.inline("", text, support_smartquotes=False)


def typed_block(source: str) -> nodes.literal_block:
    return nodes.literal_block(source, source, language="text")


def is_restructuredtext(directive: SphinxDirective) -> bool:
    return isinstance(directive.state, RSTState)


class Markup:
    """Parses each piece once, since parsing registers footnotes and gives warnings."""

    def __init__(self, directive: SphinxDirective) -> None:
        self.directive = directive
        self.waiting: dict[tuple[str, int], list[list[nodes.Node]]] = defaultdict(list)

    def plain(self, source: str, line: int) -> str:
        """What a cell says, without its markup."""
        if _PLAIN.fullmatch(source):
            return source
        children = self._parse(source, line)
        self.waiting[source, line].append(children)
        return "".join(map(_said, children))

    def parsed(self, source: str, line: int | None) -> list[nodes.Node]:
        line = line or self.directive.lineno
        if waiting := self.waiting[source, line]:
            return waiting.pop(0)
        return [literal_text(source)] if _PLAIN.fullmatch(source) else self._parse(source, line)

    def _parse(self, source: str, line: int) -> list[nodes.Node]:
        # MyST counts from the line before.
        start = line if is_restructuredtext(self.directive) else line - 1
        children, messages = self.directive.parse_inline(source, lineno=start)
        return [*children, *messages]


def _said(node: nodes.Node) -> str:
    if isinstance(node, nodes.raw):
        tag = node.astext().lower()
        return " " if tag.startswith("<br") else "^" if tag.startswith("<sup") else ""
    if isinstance(node, _UNSAID):
        return ""
    text = node.astext() if isinstance(node, nodes.Text) else "".join(map(_said, node.children))
    is_struck = isinstance(node, nodes.Element) and node.get("tag") == "del"
    # 10<sup>3</sup> is not 103, and a struck number is no result.
    return f"^{text}" if isinstance(node, nodes.superscript) else f"~{text}~" if is_struck else text


def _texts(node: nodes.Node) -> Iterator[nodes.Text]:
    if isinstance(node, nodes.Text):
        yield node
    elif not isinstance(node, _UNSAID):
        for child in node.children:
            yield from _texts(child)


def reworded(children: list[nodes.Node], wording: list[nodes.Node]) -> list[nodes.Node]:
    """The same bold, links and footnotes around other words."""
    holder = nodes.inline("", "", *children)
    texts = [text for text in _texts(holder) if text.strip()]
    for text in texts:
        # Equal texts are equal to ``index`` and ``remove``, so this goes by identity.
        parent = text.parent
        at = next(index for index, child in enumerate(parent.children) if child is text)
        parent[at : at + 1] = wording if text is texts[0] else []
    return list(holder.children) if texts else wording


def ending(children: list[nodes.Node], words: str) -> list[nodes.Node]:
    """Take from the end of the list the nodes that say these words, with their links."""
    for start in range(1, len(children)):
        rest = " ".join("".join(map(_said, children[start:])).split())
        if rest and words.endswith(rest):
            taken, children[start:] = children[start:], []
            opening = words.removesuffix(rest)
            return [literal_text(opening), *taken] if opening else taken
    return []


def caption_details(
    sentences: list[str],
    written: Mapping[str, Value],
    from_file: Mapping[str, str],
    words: Mapping[str, str],
    markup: Markup,
) -> Iterator[nodes.paragraph]:
    """The further lines of a caption. They wait among the notes until ``JoinCaptions`` runs."""
    if sentences:
        yield nodes.paragraph("", "", literal_text(" ".join(sentences)), classes=[_DETAIL])
    line = nodes.paragraph(classes=[_DETAIL, "bp-provenance"])
    for key in (each.name for each in PROVENANCE):
        option = written.get(key)
        text = " ".join(option.text.split()) if option else from_file.get(key, "")
        if not text:
            continue
        value: list[nodes.Node] = [literal_text(text)]
        if _is_code(key, text):
            code = text[1:-1] if text[0] == text[-1] == "`" and text.count("`") == 2 else text
            value = [nodes.literal(code, code)]
        elif option:
            value = markup.parsed(text, option.own_line)
        line += [nodes.Text(" · ")] if line.children else []
        line += [nodes.inline("", f"{words[key]}:", classes=["bp-key"]), nodes.Text(" "), *value]
    if line.children:
        yield line


def _is_code(key: str, text: str) -> bool:
    return key == "command" or (key == "commit" and text.replace("-", "").isalnum())


def plain_option(key: str, option: Value, markup: Markup) -> str:
    """What an option of provenance says, without its markup."""
    text = " ".join(option.text.split())
    line = option.own_line or markup.directive.lineno
    return text if _is_code(key, text) else markup.plain(text, line)


class JoinCaptions(SphinxTransform):
    default_priority = pipeline.JOIN_CAPTIONS

    def apply(self, **kwargs: object) -> None:
        if self.env.docname not in Benchmarks.of(self.env):
            return
        for line in list(self.document.findall(nodes.paragraph)):
            if _DETAIL not in line["classes"]:
                continue
            subject = line.parent.parent[0]
            if isinstance(subject, nodes.Element) and (title := caption_of(subject)):
                line.parent.remove(line)
                title += nodes.inline("", " ", *line.children, classes=line["classes"])


def register(app: Sphinx) -> None:
    app.add_transform(JoinCaptions)
