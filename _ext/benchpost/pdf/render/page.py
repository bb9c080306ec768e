"""A whole page: its title, and the rest."""

from __future__ import annotations

from dataclasses import dataclass

from docutils import nodes

from benchpost.pdf.addresses import anchor_name
from benchpost.pdf.render.direction import has_right_to_left
from benchpost.pdf.render.inline import text_code
from benchpost.pdf.render.links import place_footnotes
from benchpost.pdf.render.sections import heading_text, title_section
from benchpost.pdf.render.writer import Writer
from benchpost.pdf.syntax import Code, call, join, unprinted
from benchpost.site.phrases import readable_text

_OPENING = 10_000
_ENOUGH_TO_MATCH = 60


@dataclass(frozen=True)
class Page:
    name: str
    """The title as plain text."""
    anchors: Code
    title: Code
    body: Code
    text: str
    """All of the page as plain text."""

    def opens_with(self, summary: str) -> bool:
        """Whether a summary was taken from the text, so that printing it would say it twice."""
        words, opening = ("".join(text.split()) for text in (summary, self.text[:_OPENING]))
        return words.rstrip("…")[:_ENOUGH_TO_MATCH] in opening


def render_page(doctree: nodes.document, writer: Writer) -> Page:
    writer.footnotes = place_footnotes(doctree)
    text = doctree.astext()
    writer.has_right_to_left = has_right_to_left(text)
    top = _top(writer.docname)
    if (section := title_section(doctree)) is None:
        name = writer.docname.rpartition("/")[2]
        return Page(name, top, text_code(name), writer.children(doctree), text)
    anchors, title = heading_text(section, writer)
    at = doctree.index(section)
    body = writer.blocks([*doctree[:at], *section[1:], *doctree[at + 1 :]])
    parts = (part for part in section[0].children if not isinstance(part, nodes.footnote_reference))
    name = " ".join("".join(map(readable_text, parts)).split())
    return Page(name, join([top, anchors]), title, body, text)


def plain_page(page: Page, docname: str) -> Page:
    """Only the words, which Typst cannot refuse."""
    paragraphs = (call("p", text_code(text)) for text in page.text.split("\n\n"))
    return Page(page.name, _top(docname), text_code(page.name), join(paragraphs), page.text)


def _top(docname: str) -> Code:
    return call("anchor", unprinted(anchor_name(docname)))
