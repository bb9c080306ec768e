"""A whole page: its title, and the rest."""

from __future__ import annotations

from dataclasses import dataclass

from docutils import nodes

from benchpost.pdf.addresses import anchor_name
from benchpost.pdf.render.inline import text_code
from benchpost.pdf.render.links import place_footnotes
from benchpost.pdf.render.sections import heading_text, title_section
from benchpost.pdf.render.writer import Writer
from benchpost.pdf.syntax import Code, call, join, unprinted


@dataclass(frozen=True)
class Page:
    name: str
    """The title as plain text."""
    anchors: Code
    title: Code
    body: Code


def render_page(doctree: nodes.document, writer: Writer) -> Page:
    writer.footnotes = place_footnotes(doctree)
    top = _top(writer.docname)
    if (section := title_section(doctree)) is None:
        name = writer.docname.rpartition("/")[2]
        return Page(name, top, text_code(name), writer.children(doctree))
    anchors, title = heading_text(section, writer)
    at = doctree.index(section)
    body = writer.blocks([*doctree[:at], *section[1:], *doctree[at + 1 :]])
    return Page(" ".join(section[0].astext().split()), join([top, anchors]), title, body)


def plain_page(doctree: nodes.document, docname: str, name: str) -> Page:
    """Only the words, which Typst cannot refuse."""
    paragraphs = (call("p", text_code(text)) for text in doctree.astext().split("\n\n"))
    return Page(name, _top(docname), text_code(name), join(paragraphs))


def _top(docname: str) -> Code:
    return call("anchor", unprinted(anchor_name(docname)))
